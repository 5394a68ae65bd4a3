import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    weights = torch.randn(128, 64, generator=generator)
    return weights, torch.randn(64, 196, generator=generator), torch.randn(128, generator=generator)


def reference(weights, x, bias):
    return weights @ x + bias[:, None]
