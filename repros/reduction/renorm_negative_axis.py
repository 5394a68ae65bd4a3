import torch


def inputs():
    return (torch.arange(1.0, 7).reshape(2, 3),)


def reference(x):
    return x.renorm(2, -1, 0.5)
