import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 4), torch.randn(2, 4)


def reference(scores, limits):
    return scores * (scores > limits)
