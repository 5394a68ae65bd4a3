import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return (torch.randn(1, 1, 2, 3),)


def reference(image):
    return functional.interpolate(image, (4, 6), mode="nearest-exact")
