import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(3, 6),)


def reference(steps):
    return steps.flip(1).cumsum(1).flip(1)
