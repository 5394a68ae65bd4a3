import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 15, 23, 128).bfloat16(), torch.randn(128, 1, 1, 64).bfloat16()


def reference(gradient, filters):
    spread = torch.zeros(2, 29, 45, 128)
    spread[:, ::2, ::2] = gradient
    return spread @ filters[:, 0, 0].float()
