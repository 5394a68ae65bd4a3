import torch


def inputs():
    return (torch.tensor([[1, torch.nan, 3, 2], [0, 5, 1, 2]]),)


def reference(x):
    return tuple(x.max(1))
