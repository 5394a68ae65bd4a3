import torch
from torch.nn import functional


def inputs():
    return torch.tensor([[0, 0, 1], [2, 0, 1], [1, 2, 2]]), torch.tensor([0.5, 2.0])


def reference(labels, values):
    return values[functional.one_hot(labels, 3)].transpose(1, 2)
