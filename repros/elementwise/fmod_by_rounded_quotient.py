import torch


def inputs():
    return torch.tensor([5.5, 1e10, 3]), torch.tensor([2, 3, torch.inf])


def reference(x, y):
    return x.fmod(y)
