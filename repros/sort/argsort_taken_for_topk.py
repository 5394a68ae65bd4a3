import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(2, 8),)


def reference(scores):
    return scores.argsort(dim=1, descending=True).int()


CHECK_ARGUMENTS = False  # IREE sorts the keys in place; see sort_clobbers_input.
