import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(4, 2, 4), torch.randn(2)


def reference(cache, patch):
    plane = cache[:, :, 1].clone()
    plane[1:3, 0] = patch
    return plane
