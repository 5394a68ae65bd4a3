import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(2),)


def reference(values):
    # The contents of Inputs/four_weights.safetensors.
    weights = torch.tensor([1.5, -2.0, 3.0, 0.25])
    return values * weights[2:]
