import torch


def inputs():
    return (torch.tensor([0, 100, 200, 255], dtype=torch.uint8),)


def reference(x):
    return x.abs()
