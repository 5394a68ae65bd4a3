import torch


def inputs():
    return ()


def reference():
    return torch.arange(1.0, 9.0).reshape(1, 4, 2)[:, 1:3]
