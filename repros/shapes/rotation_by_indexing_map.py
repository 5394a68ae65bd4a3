import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(2, 6),)


def reference(x):
    return x.roll(-3, 1)
