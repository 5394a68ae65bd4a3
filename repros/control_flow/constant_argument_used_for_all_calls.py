import torch


def inputs():
    return torch.tensor(3, dtype=torch.int32), torch.tensor(4, dtype=torch.int32)


def reference(base, exponent):
    return base ** (exponent if exponent >= 0 else 2)
