import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(4, 8),)


def reference(rows):
    return rows * rows
