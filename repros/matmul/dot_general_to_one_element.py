import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 2, 5), torch.randn(1, 5, 2)


def reference(image, mask):
    return torch.einsum("bij,bji->b", image, mask)
