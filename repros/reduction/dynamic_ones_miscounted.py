import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(5, 5),)


def reference(x):
    return torch.ones(*x.shape, 2, dtype=torch.int64).sum()
