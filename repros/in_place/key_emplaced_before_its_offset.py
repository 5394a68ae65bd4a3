import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(8, 4), torch.randn(1, 4), torch.tensor(5)


def reference(past, token, position):
    return (2 * past).index_copy(0, position[None], token * token)
