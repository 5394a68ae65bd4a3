import torch


def inputs():
    torch.manual_seed(0)
    return torch.randint(1, 9, (4,), dtype=torch.int32), torch.randn(4)


def reference(counts, values):
    return -counts, -values
