import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(16, 4), torch.tensor([[2], [8], [7], [13]], dtype=torch.int32)


def reference(storage, rows):
    return storage[:8][rows[:, 0].clamp(0, 7)]
