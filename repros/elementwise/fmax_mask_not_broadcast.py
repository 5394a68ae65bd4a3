import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(5, 1), torch.randn(5)


def reference(x, y):
    return torch.fmax(x, y)
