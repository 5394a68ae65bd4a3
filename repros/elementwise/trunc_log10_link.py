import torch


def inputs():
    return (torch.tensor([0.02, 3.0, 450.0, 70000.0]),)


def reference(x):
    return x.log10().trunc()
