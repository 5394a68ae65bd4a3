import torch


def inputs():
    return (
        torch.tensor(3, dtype=torch.int32),
        torch.tensor(5_000_000_000),
        torch.tensor(7, dtype=torch.int32),
    )


def reference(stride, base, count):
    return base + stride * count
