import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 4, 129), torch.randn(1, 4, 129), torch.randn(1, 4, 129)


def reference(query, key, value):
    return functional.scaled_dot_product_attention(query, key, value, is_causal=False)
