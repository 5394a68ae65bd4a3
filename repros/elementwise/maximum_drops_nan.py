import torch


def inputs():
    return torch.tensor([torch.nan, 1, 2]), torch.tensor([0, torch.nan, 1])


def reference(x, y):
    return torch.maximum(x, y)
