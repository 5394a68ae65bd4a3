import torch


def inputs():
    torch.manual_seed(0)
    return torch.tensor([1.5, 2.0]), torch.randn(4)


def reference(bounds, values):
    start, width = bounds
    return values + (start - (start + width))
