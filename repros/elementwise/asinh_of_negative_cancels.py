import torch


def inputs():
    return (torch.tensor([-1e4, -300, 2]),)


def reference(x):
    return x.asinh()
