import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(3), torch.randn(2, 3)


def reference(start, end):
    return start.lerp(end, 0.25)
