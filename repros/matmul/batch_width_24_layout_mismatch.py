import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(4, 16, 24), torch.randn(4, 24, 24)


def reference(lhs, rhs):
    return lhs @ rhs
