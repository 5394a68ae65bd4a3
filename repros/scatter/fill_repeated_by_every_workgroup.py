import torch


def inputs():
    torch.manual_seed(0)
    return torch.randperm(16)[:8, None].int(), torch.randn(8, 256)


def reference(slots, keys):
    return torch.ones(16, 256).index_copy(0, slots.flatten().long(), keys)
