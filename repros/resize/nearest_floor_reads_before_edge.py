import torch


def inputs():
    return (torch.arange(1.0, 19).reshape(1, 2, 3, 3),)


def reference(image):
    source = ((torch.arange(6) + 0.5) / 2 - 0.5).floor().clamp(0, 2).long()
    return image[:, :, source][..., source]
