import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 3, 37, 37), torch.randn(64, 3, 7, 7)


def reference(image, filters):
    return functional.conv2d(image, filters, stride=2)
