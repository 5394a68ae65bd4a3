import torch


def inputs():
    return (torch.arange(64),)


def reference(x):
    return x + torch.zeros_like(x)  # A splat archive holds zeros.
