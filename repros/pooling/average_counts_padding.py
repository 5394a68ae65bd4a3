import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return (torch.rand(1, 2, 5, 5),)


def reference(image):
    return functional.avg_pool2d(image, 3, 1, 1, count_include_pad=False)
