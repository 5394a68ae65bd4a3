import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 8, 64, 64, 1, 2).half(), torch.randn(1, 1, 64, 64, 2, 2)


def reference(x, turns):
    return (turns[..., 0] * x[..., 0] + turns[..., 1] * x[..., 1]).flatten(3).half()
