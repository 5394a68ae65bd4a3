import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(5, 2, 4, 2), torch.randn(129, 2, 2, 1)


def reference(images, filters):
    return functional.conv2d(images, filters, stride=2, padding=1, dilation=2)
