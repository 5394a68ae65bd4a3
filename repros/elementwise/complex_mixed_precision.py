import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    pairs = torch.randn(4, 8, 2, generator=generator).half()
    return pairs, torch.randn(4, 8, dtype=torch.complex64, generator=generator)


def reference(pairs, rotation):
    return torch.view_as_complex(pairs.float()) * rotation
