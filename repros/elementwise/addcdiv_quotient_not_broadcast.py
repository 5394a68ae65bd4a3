import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(5, 5), torch.randn(5), torch.rand(5) + 1


def reference(x, above, below):
    return torch.addcdiv(x, above, below, value=2)
