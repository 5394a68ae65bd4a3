import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randperm(15).reshape(3, 5).float(),)


def reference(x):
    return tuple(x.kthvalue(2, 1))
