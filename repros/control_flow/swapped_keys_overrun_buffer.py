import torch


def inputs():
    torch.manual_seed(0)
    return torch.randint(0, 100, (8,), dtype=torch.int32), torch.tensor([44, 39], dtype=torch.int32)


def reference(counters, key):
    left, right = counters, counters + counters
    for salt in range(1, 6):
        salted = left + key[salt % 2] + salt
        left, right = salted + right, salted ^ right
    return left
