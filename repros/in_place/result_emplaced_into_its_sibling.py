import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(4),)


def reference(values):
    return torch.cat([values * values, 2 * values])
