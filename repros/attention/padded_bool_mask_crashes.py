import torch


def inputs():
    torch.manual_seed(0)
    query, key, value = (torch.randn(1, 1, 17, 64) for _ in range(3))
    return query, key, value, torch.ones(1, 1, 17, 17, dtype=torch.bool).tril()


def reference(query, key, value, mask):
    return torch.nn.functional.scaled_dot_product_attention(query, key, value, mask)
