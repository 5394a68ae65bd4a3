import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(8, 6),)


def reference(image):
    return image[2:6, 1:5]
