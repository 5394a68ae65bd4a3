import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(3, 2, 4),)


def reference(x):
    return x.prod(1)
