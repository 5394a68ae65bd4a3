import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(4), torch.randn(4), torch.tensor(0, dtype=torch.int32)


def reference(fresh, cached, position):
    return torch.where(position > 0, cached, fresh)
