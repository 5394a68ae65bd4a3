import torch


def inputs():
    return (torch.tensor([0, 1, -7, 2049, 100001, -(2**31)]),)


def reference(x):
    return x.int()
