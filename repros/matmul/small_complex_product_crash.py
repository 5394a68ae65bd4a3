import torch


def inputs():
    torch.manual_seed(0)
    return tuple(torch.randn(2, 4, 4, dtype=torch.complex64))


def reference(lhs, rhs):
    return lhs @ rhs
