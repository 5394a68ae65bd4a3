import torch


def inputs():
    return torch.arange(4, dtype=torch.int32), torch.arange(5, 9, dtype=torch.int32)


def reference(counts, steps):
    before = counts.clone()
    counts += steps
    return before
