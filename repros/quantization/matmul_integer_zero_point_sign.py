import torch


def inputs():
    torch.manual_seed(0)
    lhs = torch.randint(256, (4, 8), dtype=torch.uint8)
    rhs = torch.randint(256, (8, 5), dtype=torch.uint8)
    return lhs, rhs, torch.tensor(128, dtype=torch.uint8), torch.tensor(131, dtype=torch.uint8)


def reference(lhs, rhs, lhs_zero, rhs_zero):
    return (lhs.int() - lhs_zero.int()) @ (rhs.int() - rhs_zero.int())
