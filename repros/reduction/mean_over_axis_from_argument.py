import torch


def inputs():
    torch.manual_seed(0)
    return torch.rand(3, 4), torch.tensor([1])


def reference(x, axes):
    return x.mean(axes.tolist())
