import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 4, 8), torch.randn(1, 4, 8), torch.randn(1, 4, 8)


def reference(query, key, value):
    return torch.nn.functional.scaled_dot_product_attention(query, key, value, is_causal=True)
