import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return torch.randn(57, 2, 128, generator=generator).half(), torch.tensor([41, 7])


def reference(table, rows):
    return table[:, 0].index_select(0, rows)
