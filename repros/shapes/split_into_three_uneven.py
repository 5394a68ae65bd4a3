import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(7, 4),)


def reference(x):
    return x.chunk(3)
