import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return (torch.randn(3, 5),)


def reference(scores):
    return functional.one_hot(scores.argmax(1), 5).float()
