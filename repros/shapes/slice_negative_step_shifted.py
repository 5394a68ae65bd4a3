import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(3, 10),)


def reference(rows):
    return rows[:, 3:8].flip(1)
