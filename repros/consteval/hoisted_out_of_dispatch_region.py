import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(4),)


def reference(values):
    return values / torch.tensor([4.0, 9.0, 16.0, 25.0]).sqrt()
