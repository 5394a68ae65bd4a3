import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randperm(24).reshape(3, 8).float(),)


def reference(scores):
    return tuple((-scores).topk(2))
