import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return torch.randn(16, 8, generator=generator), torch.randn(16, 8, generator=generator)


def reference(a, b):
    return tuple(left * right for right in b.chunk(2) for left in a.chunk(2))
