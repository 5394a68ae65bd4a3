import torch


def inputs():
    return (torch.arange(4),)


def reference(x):
    return x * 7
