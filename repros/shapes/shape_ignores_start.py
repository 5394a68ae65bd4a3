import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(3, 4, 5),)


def reference(x):
    return torch.tensor(x.shape[1:2])
