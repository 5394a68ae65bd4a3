import torch


def inputs():
    return (torch.linspace(-3, 4, 8),)


def reference(x):
    return (0.25 * x + 0.5).clamp(0, 1)
