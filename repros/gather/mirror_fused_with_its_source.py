import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(8),)


def reference(values):
    squares = values * values
    return squares - squares.flip(0)
