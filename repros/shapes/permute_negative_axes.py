import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(2, 3, 4),)


def reference(x):
    return x.permute(-2, -1, 0)
