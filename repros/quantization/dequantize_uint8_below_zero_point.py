import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randint(256, (16,), dtype=torch.uint8),)


def reference(quantized):
    return (quantized.float() - 100) * 0.125
