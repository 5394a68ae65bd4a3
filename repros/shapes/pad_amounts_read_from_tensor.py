import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(3, 4), torch.tensor(7.0)


def reference(x, value):
    return functional.pad(x, (1, 2, 1, 2), value=value.item())
