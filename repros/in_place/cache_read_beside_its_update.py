import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(4, 8), torch.randn(1, 8)


def reference(values, row):
    cache = values * values
    return cache + values, torch.cat([row, cache[1:]])
