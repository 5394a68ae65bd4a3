import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return (torch.randint(-128, 128, (1, 32, 65, 65), generator=generator, dtype=torch.int8),)


def reference(quantized):
    return (quantized * 0.125).sum((2, 3), keepdim=True)
