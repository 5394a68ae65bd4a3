import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 3), torch.randn(4, 3), torch.randn(2, 4)


def reference(token, weights, state):
    return (token @ weights.T + state).tanh()
