import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(3, 3),)


def reference(tile):
    return torch.nn.functional.pad(tile, (0, 2, 2, 0))
