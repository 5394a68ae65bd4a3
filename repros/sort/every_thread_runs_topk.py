import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(4, 40),)


def reference(scores):
    values, indices = scores.topk(4)
    return values, indices.int()
