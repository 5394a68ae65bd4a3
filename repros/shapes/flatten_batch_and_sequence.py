import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(2, 3, 8),)


def reference(hidden):
    return hidden.view(-1, 8)
