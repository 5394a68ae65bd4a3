import torch


def inputs():
    return (torch.arange(-8, 8) / 4,)


def reference(values):
    return (values / 0.5).round().to(torch.int8)
