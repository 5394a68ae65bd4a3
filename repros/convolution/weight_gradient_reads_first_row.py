import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 16, 2, 6), torch.randn(2, 16, 2, 4)


def reference(image, upstream):
    return torch.nn.grad.conv2d_weight(image, (16, 16, 1, 3), upstream)
