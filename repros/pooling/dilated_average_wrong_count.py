import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return (torch.rand(1, 1, 5, 5),)


def reference(image):
    taps = torch.ones(1, 1, 2, 2)
    sums = functional.conv2d(image, taps, padding=1, dilation=2)
    return sums / functional.conv2d(torch.ones_like(image), taps, padding=1, dilation=2)
