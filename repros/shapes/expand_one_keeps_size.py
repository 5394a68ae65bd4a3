import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(3, 1), torch.tensor([1, 4])


def reference(x, shape):
    return x * torch.ones(shape.tolist())
