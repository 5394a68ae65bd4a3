import torch


def inputs():
    return (torch.tensor([[0, 0, 1, 0], [0, 0, 0, 0], [0, 1, 0, 0]], dtype=torch.bool),)


def reference(mask):
    return tuple(mask.max(dim=1))
