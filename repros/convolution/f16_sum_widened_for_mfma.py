import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    # Small whole numbers add up exactly in f16, in any order.
    return torch.randint(-1, 2, (2, 18, 18, 64)).half(), torch.randint(-1, 2, (3, 3, 64, 64)).half()


def reference(image, filters):
    image, filters = image.float().permute(0, 3, 1, 2), filters.float().permute(3, 2, 0, 1)
    return functional.conv2d(image, filters).permute(0, 2, 3, 1).half()
