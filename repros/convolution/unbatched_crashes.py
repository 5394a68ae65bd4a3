import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 4, 4, 4), torch.randn(2, 1, 2, 2, 2)


def reference(volume, filters):
    return functional.conv3d(volume, filters)
