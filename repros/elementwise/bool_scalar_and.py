import torch


def inputs():
    return (torch.tensor([True, False, False, True]),)


def reference(mask):
    return mask.new_ones((), dtype=torch.bool) & mask
