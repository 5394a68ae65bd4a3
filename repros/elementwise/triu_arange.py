import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return (torch.randn(8, 9, generator=generator),)


def reference(x):
    return torch.triu(x, 1)
