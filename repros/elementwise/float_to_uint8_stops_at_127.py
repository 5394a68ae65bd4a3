import torch


def inputs():
    return (torch.tensor([0.0, 100, 200, 255]),)


def reference(x):
    return x.to(torch.uint8)
