import torch


def inputs():
    return torch.arange(65.0).reshape(13, 5), torch.tensor([3, 0])


def reference(table, ids):
    return table[:, 1:].index_select(1, ids)
