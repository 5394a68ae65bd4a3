import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 5, 64), torch.randn(2, 64, 32) / 8


def reference(rows, columns):
    return (rows @ columns).erf()
