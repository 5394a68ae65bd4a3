import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return torch.randn(10, 3, generator=generator), torch.tensor(2), torch.tensor(5)


def reference(x, rows, columns):
    return x.reshape(int(rows), int(columns), 3)
