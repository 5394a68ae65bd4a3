import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 33, 33), torch.randn(2, 33, 64)


def reference(lhs, rhs):
    return lhs @ rhs
