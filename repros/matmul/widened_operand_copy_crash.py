import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(4, 4), torch.randn(4, 4, dtype=torch.complex64)


def reference(real, phases):
    return real.to(torch.complex64) @ phases
