import torch


def calls():
    return [("main", (torch.arange(length),)) for length in (3, 2, 7)]


def reference(values):
    return torch.full((4,), int(len(values) > 2))
