import torch


def inputs():
    torch.manual_seed(0)
    return torch.tensor(1.75).to(torch.float8_e4m3fnuz), torch.randn(256)


def reference(scale, values):
    return scale.float() * values
