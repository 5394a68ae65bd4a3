import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return torch.randn(10, 3, 16, 16, generator=generator), torch.randn(
        2, 3, 3, 3, generator=generator
    )


def reference(image, filters):
    return torch.nn.functional.conv2d(image, filters)
