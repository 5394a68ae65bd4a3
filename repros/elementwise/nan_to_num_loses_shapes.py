import torch


def inputs():
    return (torch.tensor([1.5, torch.inf, torch.nan, -torch.inf, -2]),)


def reference(x):
    return x.nan_to_num()
