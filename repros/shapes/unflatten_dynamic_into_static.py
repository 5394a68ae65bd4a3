import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(2, 12),)


def reference(x):
    return -x.unflatten(1, (3, 4))
