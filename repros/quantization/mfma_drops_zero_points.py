import torch


def inputs():
    torch.manual_seed(0)
    return tuple(
        torch.randint(-128, 128, shape, dtype=torch.int8) for shape in [(1, 4, 6, 6), (2, 4, 3, 3)]
    )


def reference(image, weights):
    return torch.nn.functional.conv2d(image.double() - 3, weights.double() + 2).int()
