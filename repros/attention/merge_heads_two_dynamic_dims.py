import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(3, 2, 5, 4),)


def reference(heads):
    return heads.permute(2, 0, 1, 3).reshape(-1, 8)
