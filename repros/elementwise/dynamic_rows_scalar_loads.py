import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(3, 1024), torch.randn(1024)


def reference(tokens, gain):
    return tokens * gain
