import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(4, 3), torch.tensor([2, 0]), torch.randn(2, 3)


def reference(cache, ids, rows):
    cache[ids] = rows
    return -cache
