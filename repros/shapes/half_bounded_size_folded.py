import torch


def inputs():
    torch.manual_seed(0)
    return (torch.rand(6) + 0.5,)


def reference(tokens):
    return -tokens[: len(tokens) if tokens[0] > 0 else 1]
