import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(3, 19, 19),)


def reference(scores):
    return scores.softmax(dim=2)
