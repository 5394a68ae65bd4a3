import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randperm(12).reshape(4, 3).float(),)


def reference(x):
    return (-x).argsort(0)
