import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return (torch.rand(1, 2, generator=generator) + 1,)


def reference(x):
    col = x[:, 1:2]
    first = col - col
    return torch.cat([col + first, first], 1)
