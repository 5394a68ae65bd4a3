import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 1, 7), torch.randn(1, 2, 3)


def reference(signal, filters):
    return functional.conv_transpose1d(signal, filters, padding=3)
