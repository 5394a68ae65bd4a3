import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(1, 32, 64, 32) + 1,)


def reference(sample):
    return torch.native_layer_norm(sample, sample.shape[1:], None, None, 1e-5)
