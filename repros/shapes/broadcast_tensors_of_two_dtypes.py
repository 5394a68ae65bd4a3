import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(3), torch.rand(2, 3) > 0.5


def reference(x, mask):
    return torch.broadcast_tensors(x, mask)[0]
