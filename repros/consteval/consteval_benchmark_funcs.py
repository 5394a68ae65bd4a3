import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return (torch.randn(2, 2, generator=generator),)


def reference(x):
    factor = torch.tensor([[0.5, 1.5], [2.5, 3.5]])
    start = torch.tensor([[9.0, 7.0], [4.0, 2.0]])
    return start + factor @ factor + x
