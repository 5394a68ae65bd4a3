import torch
from torch.nn import functional


def inputs():
    return torch.arange(1.0, 13).reshape(1, 1, 4, 3), torch.tensor(
        [[[[0.1, 0.0], [-1.5, 0.0], [1.5, 0.0]]]]
    )


def reference(image, grid):
    return functional.grid_sample(image, grid, padding_mode="reflection", align_corners=True)
