import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 4, 8), torch.randn(3, 8, 5)


def reference(rows, columns):
    return rows @ columns
