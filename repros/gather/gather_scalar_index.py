import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(5, 3, 4), torch.tensor(3)


def reference(table, index):
    return table[index]
