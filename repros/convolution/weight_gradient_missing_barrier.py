import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 6, 34, 32), torch.randn(2, 3, 17, 32)


def reference(image, upstream):
    return torch.einsum("nhwc,nhwf->fc", image[:, ::2, ::2], upstream)[:, None, None]
