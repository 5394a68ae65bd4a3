import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(1, 4, 8, 576),)


def reference(scores):
    return scores.softmax(-1).permute(0, 2, 3, 1)
