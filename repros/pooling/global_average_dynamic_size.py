import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(1, 3, 5, 7),)


def reference(image):
    return image.mean((2, 3), keepdim=True)
