import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(36, 64), torch.randn(1280, 64).bfloat16()


def reference(rows, columns):
    return rows @ columns.float().T
