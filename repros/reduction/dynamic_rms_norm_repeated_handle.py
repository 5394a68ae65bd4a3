import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 1, 8192).half(), torch.randn(8192)


def reference(half, weight):
    return functional.rms_norm(half.float(), [8192], weight, 0.0).half()
