import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return (torch.randn(3, 2, generator=generator),)


def reference(x):
    return x
