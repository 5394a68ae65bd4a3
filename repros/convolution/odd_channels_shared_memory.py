import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 128, 4, 256), torch.randn(257, 128, 1, 1) / 8, torch.randn(257)


def reference(image, filters, bias):
    return functional.conv2d(image, filters, bias)
