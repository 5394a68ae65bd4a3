import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(4),)


def reference(x):
    return x.to(torch.complex64)
