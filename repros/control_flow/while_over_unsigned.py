import torch


def inputs():
    return torch.tensor(3, dtype=torch.uint32), torch.tensor(3_000_000_000, dtype=torch.uint32)


def reference(start, limit):
    size = start.item()
    while size < limit.item():
        size *= 2
    return torch.tensor(size, dtype=torch.uint32)
