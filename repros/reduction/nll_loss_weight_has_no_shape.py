import torch
from torch.nn import functional


def inputs():
    torch.manual_seed(0)
    return torch.randn(4, 5).log_softmax(1), torch.tensor([0, 2, 4, 2])


def reference(scores, labels):
    return functional.nll_loss(scores, labels, ignore_index=2)
