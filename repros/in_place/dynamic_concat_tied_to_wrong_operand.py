import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(3, 4), torch.randn(2, 4)


def reference(past, new):
    return torch.cat([past * past, -new])
