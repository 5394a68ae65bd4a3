import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return (torch.randn(6, 4, generator=generator),)


def reference(x):
    positions = torch.arange(24.0).reshape(6, 4) / 8  # As in Inputs/positions.safetensors.
    return positions * positions + x
