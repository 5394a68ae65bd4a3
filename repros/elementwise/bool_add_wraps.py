import torch


def inputs():
    return torch.tensor([False, False, True, True]), torch.tensor([False, True, False, True])


def reference(causal, padding):
    return causal + padding
