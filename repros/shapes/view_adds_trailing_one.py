import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(5),)


def reference(x):
    return -x.unsqueeze(1)
