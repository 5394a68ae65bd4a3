import torch


def inputs():
    torch.manual_seed(0)
    return torch.rand(1, 2, 8192), torch.rand(8192, 8)


def reference(tokens, weight):
    return tokens @ weight
