import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(17, 3, 2), torch.randn(3, 4, 2)


def reference(rows, columns):
    return torch.einsum("mak,ank->mn", rows, columns)
