import torch


def inputs():
    return ()


def reference():
    return torch.tril_indices(3, 3, dtype=torch.int32)
