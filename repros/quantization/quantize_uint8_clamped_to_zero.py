import torch


def inputs():
    torch.manual_seed(0)
    return (10 * torch.rand(16),)


def reference(values):
    return ((values / 0.125).round() + 10).to(torch.uint8)
