import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(4), torch.randn(4)


def reference(storage, values):
    squares = values * values
    return squares, storage.copy_(squares)
