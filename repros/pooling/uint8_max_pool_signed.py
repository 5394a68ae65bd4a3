import torch
from torch.nn import functional


def inputs():
    return (torch.tensor([5, 200, 127, 128], dtype=torch.uint8).reshape(1, 1, 2, 2),)


def reference(image):
    return functional.max_pool2d(image, 2)
