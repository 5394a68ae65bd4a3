import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 7, 35, 16), torch.randn(3, 3, 16, 41)


def reference(image, weights):
    filtered = torch.nn.functional.conv2d(image.permute(0, 3, 1, 2), weights.permute(3, 2, 0, 1))
    return filtered.permute(0, 2, 3, 1)
