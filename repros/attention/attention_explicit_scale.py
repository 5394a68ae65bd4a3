import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    q, k, v = (torch.randn(1, 2, 11, 128, generator=generator) for _ in range(3))
    return q, k, v, torch.randn(1, 1, 11, 11, generator=generator)


def reference(q, k, v, mask):
    return torch.nn.functional.scaled_dot_product_attention(q, k, v, mask, scale=128**-0.5)
