import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randint(-128, 128, (16,), dtype=torch.int8),)


def reference(packed):
    return packed >> 4
