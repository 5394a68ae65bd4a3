import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return (torch.randn(1, 1, 4, 4, 4),)


def reference(volume):
    return functional.max_pool3d(volume, 2)
