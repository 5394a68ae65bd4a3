import torch


def inputs():
    return torch.linspace(-4, 4, 8), torch.tensor(1.5)


def reference(x, top):
    return x.clamp(max=top)
