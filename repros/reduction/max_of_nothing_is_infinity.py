import torch


def inputs():
    return (torch.tensor([[-3.0], [2]]),)


def reference(so_far):
    return so_far.maximum(torch.tensor(-torch.inf))
