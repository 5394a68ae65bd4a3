import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 16, 34, 34), torch.randn(63, 16, 3, 3) / 8


def reference(image, filters):
    return functional.conv2d(image, filters)
