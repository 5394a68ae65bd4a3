import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    image = torch.randn(1, 8, 14, 14, generator=generator)
    return image, torch.randn(8, 1, 7, 7, generator=generator), torch.arange(1.0, 9.0)


def reference(image, filters, bias):
    return torch.nn.functional.conv2d(image, filters, bias, padding=3, groups=8)
