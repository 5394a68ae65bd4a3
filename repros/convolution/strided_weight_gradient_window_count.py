import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 10, 10, 16), torch.randn(2, 4, 4, 16)


def reference(image, upstream):
    windows = image.unfold(1, 3, 2).unfold(2, 3, 2)
    return torch.einsum("nhwcpq,nhwf->fpqc", windows, upstream)
