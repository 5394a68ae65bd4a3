import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randint(0, 4, (6,), dtype=torch.int32),)


def reference(ids):
    return torch.tensor([2.0, 3.0, 5.0, 7.0]).sqrt()[ids]
