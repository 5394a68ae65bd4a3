import torch
from torch.nn import functional


def inputs():
    return (torch.tensor([-200.0, -1, 0, 30]),)


def reference(x):
    return functional.logsigmoid(x)
