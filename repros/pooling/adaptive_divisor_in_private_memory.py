import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return (torch.randn(2, 8),)


def reference(rows):
    return functional.adaptive_avg_pool1d(rows, 5)
