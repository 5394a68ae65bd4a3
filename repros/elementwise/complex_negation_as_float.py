import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(4, dtype=torch.complex64),)


def reference(x):
    return -x
