import torch


def inputs():
    return (torch.tensor([5, 200, 127, 128], dtype=torch.uint8),)


def reference(x):
    return (x + 1).sort().values
