import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 3, 4, 4), torch.randn(1, 2, 6, 4), torch.randn(3, 2, 3, 1)


def reference(gradient, image, filters):
    return torch.nn.grad.conv2d_input(image.shape, filters, gradient)
