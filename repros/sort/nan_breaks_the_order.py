import torch


def inputs():
    return (torch.tensor([3, torch.nan, 1, 4, 2]),)


def reference(x):
    return (-x).sort().values
