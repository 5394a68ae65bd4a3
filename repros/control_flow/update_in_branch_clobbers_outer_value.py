import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(4), torch.tensor(2)


def reference(seed, steps):
    squares = seed * seed
    others = squares.slice_scatter(torch.zeros(1), end=1)
    return (seed + others if steps > 1 else seed) + squares
