import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(2, 4),)


def reference(values):
    return values * torch.tensor([[1, -2, 3, 4], [5, 6, -7, 8]])
