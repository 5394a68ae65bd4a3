import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(32, 32, dtype=torch.complex64), torch.randn(32, 32, dtype=torch.complex64)


def reference(lhs, rhs):
    return lhs @ rhs
