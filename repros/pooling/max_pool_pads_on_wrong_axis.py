import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return (torch.randn(1, 2, 5, 5),)


def reference(image):
    return functional.max_pool2d(functional.pad(image, (0, 1, 1, 0), value=-torch.inf), 2, 1)
