import torch


def inputs():
    torch.manual_seed(0)
    return (-1 - torch.rand(8, 74),)


def reference(scores):
    return scores.amax(dim=1)
