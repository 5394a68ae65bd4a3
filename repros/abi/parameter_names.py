import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return tuple(torch.rand(3, 4, generator=generator) + 1 for _ in range(3))


def reference(weight, bias, x):
    return x / weight - bias
