import torch


def inputs():
    return torch.tensor([7, -7, 2**24 + 1, 123456789], dtype=torch.int32), torch.tensor(
        [2, 2, 1, 7], dtype=torch.int32
    )


def reference(x, y):
    return x // y
