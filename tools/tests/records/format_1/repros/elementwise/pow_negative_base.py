import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return -torch.rand(16, generator=generator) - 0.5, torch.full((16,), 3.0)


def reference(base, exponent):
    return torch.pow(base, exponent)
