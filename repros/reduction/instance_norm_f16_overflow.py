import torch


def inputs():
    torch.manual_seed(0)
    image = 30 * torch.randn(1, 2, 16, 16)
    return image.half(), (1 + torch.rand(2)).half(), torch.randn(2).half()


def reference(image, weight, bias):
    return torch.nn.functional.instance_norm(image, weight=weight, bias=bias)
