import torch


def inputs():
    return (torch.arange(31),)


def reference(x):
    return x[14:20:2].flip(0)
