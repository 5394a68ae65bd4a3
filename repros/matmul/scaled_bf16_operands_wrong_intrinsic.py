import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(64, 32, dtype=torch.bfloat16), torch.randn(64, 32, dtype=torch.bfloat16)


def reference(lhs, rhs):
    return (lhs.float() * 0.3) @ (rhs.float() * 0.3).T
