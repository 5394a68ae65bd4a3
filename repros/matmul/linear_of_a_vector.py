import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(8), torch.randn(4, 8), torch.randn(4)


def reference(x, weight, bias):
    return functional.linear(x, weight, bias)
