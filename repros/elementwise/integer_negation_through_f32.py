import torch


def inputs():
    return (torch.tensor([3, -7, 2**24 + 1, 123456789], dtype=torch.int32),)


def reference(x):
    return -x
