import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randint(1000, (4, 32), dtype=torch.int32),)


def reference(keys):
    return (keys * keys).sort(dim=1).values
