import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(4, 4),)


def reference(image):
    return torch.fft.rfft2(image)
