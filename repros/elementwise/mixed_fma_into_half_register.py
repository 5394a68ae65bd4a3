import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(63), torch.randn(63)


def reference(x, y):
    return (x * y).half()
