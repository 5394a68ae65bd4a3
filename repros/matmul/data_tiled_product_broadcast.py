import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(8, 4), torch.randn(4, 8), torch.randn(2, 8, 8)


def reference(queries, keys, biases):
    return queries @ keys + biases
