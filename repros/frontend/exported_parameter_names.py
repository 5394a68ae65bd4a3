import torch
from torch.nn.functional import linear


def inputs():
    generator = torch.Generator().manual_seed(0)
    shapes = (4, 4), (4,), (4, 4), (4,), (3, 4)
    return tuple(torch.randn(shape, generator=generator) for shape in shapes)


def reference(up_weight, up_bias, down_weight, down_bias, x):
    return linear(linear(x, up_weight, up_bias), down_weight, down_bias)
