import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 128, 28, 28), torch.randn(256, 64, 3, 3) / 8, torch.randn(256)


def reference(image, filters, bias):
    return functional.conv2d(image, filters, bias, padding=1, groups=2)
