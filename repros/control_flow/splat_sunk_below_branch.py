import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(4), torch.tensor(0)


def reference(row, steps):
    ones = torch.ones(8)
    start = 0 if steps > 1 else 1
    return ones.slice_scatter(row, start=start, end=start + 4), ones.slice_scatter(row, start=4)
