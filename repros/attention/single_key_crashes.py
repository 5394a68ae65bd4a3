import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 8, 1), torch.randn(2, 1, 1), torch.randn(2, 1, 1)


def reference(query, key, value):
    return functional.scaled_dot_product_attention(query, key, value)
