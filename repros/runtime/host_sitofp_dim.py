import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return (torch.randn(7, generator=generator),)


def reference(x):
    return torch.tensor(len(x) * 0.5)
