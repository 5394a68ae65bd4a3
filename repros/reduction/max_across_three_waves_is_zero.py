import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(4, 768) - 10,)


def reference(scores):
    return scores.amax(dim=1)
