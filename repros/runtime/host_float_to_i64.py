import torch


def calls():
    return [("main", (torch.tensor([bound, 0.0]),)) for bound in (5e9, -7.25)]


def reference(bounds):
    return bounds[0].long().repeat(4)
