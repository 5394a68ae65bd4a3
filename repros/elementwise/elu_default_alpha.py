import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(16),)


def reference(values):
    return torch.nn.functional.elu(values)
