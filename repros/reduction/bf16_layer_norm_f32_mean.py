import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return (
        torch.randn(2, 16).bfloat16(),
        (torch.rand(16) + 1).bfloat16(),
        torch.randn(16).bfloat16(),
    )


def reference(x, scale, bias):
    return functional.layer_norm(x, [16], scale, bias)
