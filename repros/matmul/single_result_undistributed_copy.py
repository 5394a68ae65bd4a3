import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 2), torch.randn(2, 1)


def reference(lhs, rhs):
    return lhs @ rhs
