import torch


def inputs():
    torch.manual_seed(0)
    return torch.randint(-128, 128, (2, 3, 4), dtype=torch.int8), torch.tensor(2), torch.tensor(3)


def reference(packed, rows, blocks):
    return packed.clone().view(torch.int16)
