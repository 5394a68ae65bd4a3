import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(49, 64), torch.randn(64, 64)


def reference(lhs, rhs):
    return lhs @ rhs
