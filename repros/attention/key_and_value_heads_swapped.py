import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 4, 16, 16), torch.randn(1, 2, 16, 16), torch.randn(1, 1, 16, 16)


def reference(query, key, value):
    return functional.scaled_dot_product_attention(
        query, key.repeat_interleave(2, 1), value.repeat_interleave(4, 1)
    )
