import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return (torch.randint(0, 5, (2, 5), generator=generator),)


def reference(x):
    return torch.cumsum(x, 1, dtype=torch.float32)
