import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 1, 4, 4), torch.randn(1, 1, 2, 2), torch.randn(1)


def reference(image, filters, bias):
    return functional.conv2d(image, filters, bias)
