import torch


def calls():
    torch.manual_seed(0)
    sizes = [(1, 1), (2, 1), (33, 1), (2, 5), (8, 1)]
    return [("main", (torch.randn(batch, length, 4),)) for batch, length in sizes]


def reference(hidden):
    return hidden.view(-1, 4).relu()
