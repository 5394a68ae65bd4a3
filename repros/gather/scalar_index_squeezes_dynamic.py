import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(3, 4, 5), torch.tensor(2)


def reference(table, index):
    return table[index]
