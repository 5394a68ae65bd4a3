import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(5, 3),)


def reference(logits):
    return logits.sigmoid()
