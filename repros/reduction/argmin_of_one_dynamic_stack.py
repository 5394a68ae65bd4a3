import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(3, 2, 1, 2), torch.arange(12).reshape(3, 2, 1, 2)


def reference(x, starts):
    return x.argmin(2, keepdim=True) + starts
