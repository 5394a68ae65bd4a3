import torch


def inputs():
    return (torch.arange(1.0, 50.0).reshape(1, 7, 7),)


def reference(x):
    return torch.cumsum(x, 1)
