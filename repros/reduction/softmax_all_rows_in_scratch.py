import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(16, 2, 4, 144), torch.randn(1, 2, 4, 144)


def reference(scores, bias):
    return (scores + bias).softmax(-1)
