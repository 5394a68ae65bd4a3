import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(8),)


def reference(x):
    return -x
