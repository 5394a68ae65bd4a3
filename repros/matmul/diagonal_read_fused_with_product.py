import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(8, 4), torch.randn(4, 8)


def reference(queries, keys):
    scores = queries @ keys
    return scores - scores.diagonal()[:, None]
