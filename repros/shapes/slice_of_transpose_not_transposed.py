import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(2, 2, 3, 3),)


def reference(cache):
    return cache.permute(1, 3, 2, 0)[1, :, :, 1].contiguous()
