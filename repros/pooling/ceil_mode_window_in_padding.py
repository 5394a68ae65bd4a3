import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return (torch.randn(1, 1, 5, 5),)


def reference(image):
    return functional.max_pool2d(image, 2, 2, 1, ceil_mode=True)
