import torch


def inputs():
    return torch.tensor(2.5), torch.arange(5.0)


def reference(x, bounds):
    return torch.bucketize(x, bounds, right=True)
