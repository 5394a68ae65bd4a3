import torch


def inputs():
    torch.manual_seed(0)
    return torch.rand(8), torch.rand(8)


def reference(x, y):
    return x @ y
