import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 3, 8) + torch.arange(3.0).reshape(3, 1), torch.randn(3), torch.randn(3)


def reference(x, scale, bias):
    return functional.instance_norm(x, weight=scale, bias=bias)
