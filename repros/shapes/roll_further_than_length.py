import torch


def inputs():
    return (torch.arange(5.0),)


def reference(x):
    return x.roll(7, 0)
