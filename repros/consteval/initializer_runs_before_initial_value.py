import torch


def inputs():
    return (torch.tensor(3, dtype=torch.int32),)


def reference(step):
    first, base = 2, 40
    return (first + base) + (base + step)
