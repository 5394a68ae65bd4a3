import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(5, 3), torch.randn(1, 3)


def reference(past, token):
    return torch.cat([past, token])
