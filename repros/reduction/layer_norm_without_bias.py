import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 16), torch.randn(16)


def reference(x, scale):
    return functional.layer_norm(x, [16], scale)
