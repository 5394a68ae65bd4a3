import torch
from torch.nn import functional


def inputs():
    return torch.arange(1.0, 10).reshape(1, 1, 3, 3), torch.tensor(
        [[[[0.1, 0.1], [-1.9, 0.1], [0.1, -2.8], [2.2, 0.1]]]]
    )


def reference(image, grid):
    return functional.grid_sample(image, grid, "nearest", align_corners=True)
