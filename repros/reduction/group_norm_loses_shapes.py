import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 4, 3, 3), torch.randn(4), torch.randn(4)


def reference(x, scale, bias):
    return functional.group_norm(x, 2, scale, bias)
