import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 3), torch.tensor([[0, 2, 2], [1, 1, 0]]), torch.randn(2, 3)


def reference(bins, ids, values):
    return -bins.scatter_reduce(-1, ids, values, "amin")
