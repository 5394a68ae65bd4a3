import torch


def inputs():
    return torch.tensor([1, torch.nan, 3, 0, -1, torch.nan]), torch.tensor(
        [0, 1, torch.nan, 2, -2, torch.nan]
    )


def reference(x, y):
    return x > y
