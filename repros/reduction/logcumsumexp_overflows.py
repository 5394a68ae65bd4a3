import torch


def inputs():
    return (torch.tensor([1.0, 50, 100, 101]),)


def reference(x):
    return x.logcumsumexp(0)
