import torch


def inputs():
    return torch.arange(2, 14, dtype=torch.int32), torch.tensor([4.0, 3, 2]).repeat(4)


def reference(base, exponent):
    return base.pow(exponent.int())
