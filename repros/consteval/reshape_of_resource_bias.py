import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(2, 3),)


def reference(rows):
    return rows + torch.tensor([[1.0], [-2.0]])
