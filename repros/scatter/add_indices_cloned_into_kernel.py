import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randint(-8, 9, (8, 32, 32)).half(),)


def reference(updates):
    rows = torch.zeros_like(updates, dtype=torch.int64)
    return torch.zeros_like(updates).scatter_add(0, rows, updates)
