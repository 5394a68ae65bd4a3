import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 16, 16), torch.randn(2, 16, 16)


def reference(tokens, bias):
    return torch.nn.functional.scaled_dot_product_attention(
        tokens, tokens, tokens, bias, scale=0.25
    )
