import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(5, 9),)


def reference(scores):
    return scores.softmax(-1)
