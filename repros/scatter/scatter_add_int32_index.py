import torch


def inputs():
    torch.manual_seed(0)
    return (
        torch.randn(2, 5),
        torch.tensor([[1, 1, 4], [0, 3, 0]], dtype=torch.int32),
        torch.randn(2, 3),
    )


def reference(totals, indices, updates):
    return (-totals).scatter_add(1, indices.long(), updates)
