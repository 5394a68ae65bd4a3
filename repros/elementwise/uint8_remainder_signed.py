import torch


def inputs():
    return torch.tensor([5, 200, 127, 128], dtype=torch.uint8), torch.tensor(
        [100, 100, 130, 3], dtype=torch.uint8
    )


def reference(x, y):
    return x % y
