import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return (torch.randn(1, 1, 3, 5),)


def reference(image):
    return functional.pad(image, (1, -2, 0, 0), mode="replicate")
