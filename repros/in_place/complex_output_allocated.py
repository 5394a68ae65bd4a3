import torch


def inputs():
    torch.manual_seed(0)
    return tuple(torch.randn(4, 4, dtype=torch.complex64) for _ in range(3))


def reference(left, right, storage):
    return storage.copy_(left + right)
