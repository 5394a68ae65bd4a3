import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(3, 4), torch.randn(4)


def reference(rows, row):
    return rows.select_scatter(row, 0, -1)
