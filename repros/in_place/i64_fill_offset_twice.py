import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randint(0, 1000, (32,)),)


def reference(tokens):
    padded = tokens + tokens
    padded[8:16] = 0x100000002
    return padded
