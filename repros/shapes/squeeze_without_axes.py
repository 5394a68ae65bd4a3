import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(1, 3, 1, 4),)


def reference(x):
    return -x.squeeze()
