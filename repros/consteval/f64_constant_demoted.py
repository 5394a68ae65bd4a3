import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(4, dtype=torch.float64),)


def reference(values):
    return values * torch.tensor([1.5, 2.25, 3.0, 4.75], dtype=torch.float64).square()
