import torch


def inputs():
    return torch.tensor(1.5), torch.tensor(-2.0)


def reference(real, imaginary):
    return torch.complex(real, imaginary).repeat(4)
