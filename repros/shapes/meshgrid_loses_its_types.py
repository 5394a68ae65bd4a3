import torch


def inputs():
    torch.manual_seed(0)
    return torch.tensor(2.0), torch.randn(3)


def reference(x, y):
    return torch.meshgrid(x, y, indexing="ij")[1]
