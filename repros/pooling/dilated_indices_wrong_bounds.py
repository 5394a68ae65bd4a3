import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return (torch.randperm(36).reshape(1, 2, 3, 6).float(),)


def reference(image):
    return functional.max_pool2d(image, (3, 2), padding=1, dilation=(1, 2), return_indices=True)
