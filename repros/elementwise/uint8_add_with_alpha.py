import torch


def inputs():
    return torch.arange(120, 128, dtype=torch.uint8), torch.arange(8, dtype=torch.uint8) * 9


def reference(x, y):
    return x + y
