import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 2, 5), torch.randn(2), torch.randn(2)


def reference(x, scale, bias):
    return functional.instance_norm(x, weight=scale, bias=bias)
