import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 2, 3), torch.randn(1, 12, 3), torch.randn(1, 12, 4)


def reference(tokens, weights, recurrence):
    update, _, candidate = (tokens @ weights[0].T).chunk(3, dim=-1)
    return (1 - update.sigmoid()) * candidate.tanh()
