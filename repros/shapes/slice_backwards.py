import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(6, 4),)


def reference(x):
    return x.flip(0)
