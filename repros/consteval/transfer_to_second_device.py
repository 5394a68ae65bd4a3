import torch


def inputs():
    return (torch.randn(4, generator=torch.Generator().manual_seed(0)),)


def reference(x):
    return x + torch.tensor([1.0, 2.0, 3.0, 4.0]).sqrt()
