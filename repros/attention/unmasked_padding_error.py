import torch


def inputs():
    torch.manual_seed(0)
    return tuple(torch.randn(1, 1, 3, 4) for _ in range(3))


def reference(query, key, value):
    return torch.nn.functional.scaled_dot_product_attention(query, key, value)
