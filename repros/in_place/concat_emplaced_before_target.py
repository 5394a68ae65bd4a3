import torch


def inputs():
    torch.manual_seed(0)
    return torch.randint(0, 50, (1,), dtype=torch.int32), torch.randn(1)


def reference(counts, tail):
    squares = counts * counts
    return torch.cat([squares.float(), tail + tail]), counts + squares
