import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    x = torch.randn(4, 5, 128, generator=generator)
    return x, torch.randn(4, 64, 128, generator=generator).half()


def reference(x, weights):
    return x @ weights.float().mT
