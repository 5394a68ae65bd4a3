import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(2, 100),)


def reference(x):
    return x.sum(0)
