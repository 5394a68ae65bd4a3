import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(3, 4), torch.tensor([1, 1, 1, 1])


def reference(x, pads):
    return functional.pad(x, pads.tolist())
