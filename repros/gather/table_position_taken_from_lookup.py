import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(8).half(), torch.tensor([7, 5, 0, 2], dtype=torch.int32)


def reference(table, ids):
    return (table.float() + torch.arange(8))[ids]
