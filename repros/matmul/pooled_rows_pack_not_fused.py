import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(8, 64, 1, 256), torch.randn(64, 64), torch.randn(64)


def reference(image, weight, bias):
    return image.amax((2, 3)) @ weight + bias
