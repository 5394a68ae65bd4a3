import torch


def inputs():
    return (torch.tensor([1.0, -3.0]).repeat(1024, 1).bfloat16(),)


def reference(x):
    return x.sum(0)
