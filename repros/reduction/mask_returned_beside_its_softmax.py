import torch


def inputs():
    return torch.arange(8), torch.arange(6).reshape(2, 3, 1)


def reference(keys, positions):
    mask = torch.where(keys > positions, -1e9, 0.0)
    return mask, mask.softmax(-1)
