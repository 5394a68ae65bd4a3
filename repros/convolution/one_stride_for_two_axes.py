import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 2, 6, 6), torch.randn(3, 2, 3, 3)


def reference(image, filters):
    return functional.conv2d(image, filters)
