import torch


def inputs():
    return ()


def reference():
    return torch.full((2, 1), -torch.inf)
