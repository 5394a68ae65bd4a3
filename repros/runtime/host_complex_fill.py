import torch


def calls():
    return [("main", tuple(torch.tensor(parts))) for parts in ([1.5, -2.0], [0.25, 3.0])]


def reference(real, imaginary):
    return torch.complex(real, imaginary).repeat(4)
