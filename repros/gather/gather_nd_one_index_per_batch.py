import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 3, 4), torch.tensor([[2], [0]])


def reference(table, indices):
    return table[torch.arange(2), indices[:, 0]]
