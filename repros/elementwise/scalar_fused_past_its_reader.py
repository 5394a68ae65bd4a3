import torch


def inputs():
    return torch.tensor(5, dtype=torch.int32), torch.tensor(12, dtype=torch.int32)


def reference(length, limit):
    clamped = torch.minimum(length, limit)
    return clamped, limit - clamped
