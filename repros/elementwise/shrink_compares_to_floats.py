import torch
from torch.nn import functional


def inputs():
    return (torch.linspace(-3, 4, 8),)


def reference(x):
    return functional.softshrink(x, 1.5)
