import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 2, 3), torch.randn(1, 4, 3), torch.randn(1, 4, 4)


def reference(tokens, weights, recurrence):
    first = (tokens[:, 0] @ weights[0].T).tanh()
    return (tokens[:, 1] @ weights[0].T + first @ recurrence[0].T).tanh().unsqueeze(1)
