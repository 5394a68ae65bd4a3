import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(4, 6), torch.tensor(3, dtype=torch.int32)


def reference(scores, length):
    return torch.where(torch.arange(4) < length, scores.T, -1e4)
