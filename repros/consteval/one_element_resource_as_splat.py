import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(1),)


def reference(step):
    return step + 1.5
