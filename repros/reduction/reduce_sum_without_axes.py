import torch


def inputs():
    torch.manual_seed(0)
    return (torch.rand(3, 4),)


def reference(x):
    return x.sum()
