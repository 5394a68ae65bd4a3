import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(12, 1),)


def reference(column):
    return column.reshape(3, 4) ** 2
