import torch


def inputs():
    torch.manual_seed(0)
    return torch.tensor(False), *torch.randint(1, 16, (2, 4), dtype=torch.uint8)


def reference(choice, first, second):
    return (first if choice else second) ** 2
