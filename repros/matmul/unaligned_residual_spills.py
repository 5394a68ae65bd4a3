import torch


def inputs():
    torch.manual_seed(0)
    return (
        torch.randn(36, 65),
        torch.randn(65, 65),
        torch.randn(65),
        torch.randn(36, 65),
    )


def reference(tokens, weights, bias, residual):
    return residual + torch.nn.functional.linear(tokens, weights, bias)
