import torch


def inputs():
    return (torch.tensor(2.5),)


def reference(x):
    return x * x.softmax(0)
