import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    q, k, v = (torch.randn(1, 2, 4, 8, generator=generator).bfloat16() for _ in range(3))
    mask = torch.zeros(1, 2, 4, 4, dtype=torch.bfloat16)
    mask[:, :, 2] = float("-inf")
    return q, k, v, mask


def reference(q, k, v, mask):
    return torch.nn.functional.scaled_dot_product_attention(q, k, v, mask)
