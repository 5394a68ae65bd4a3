import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 33, 33, 5).bfloat16(), torch.randn(64, 3, 3, 5).bfloat16()


def reference(image, filters):
    image, filters = image.float().permute(0, 3, 1, 2), filters.float().permute(0, 3, 1, 2)
    return functional.conv2d(image, filters, padding=1).permute(0, 2, 3, 1).bfloat16()
