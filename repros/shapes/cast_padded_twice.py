import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return (torch.randn(7, 5),)


def reference(x):
    return functional.pad(functional.pad(x.bfloat16(), (3, 0)), (2, 1, 1, 3), value=1)
