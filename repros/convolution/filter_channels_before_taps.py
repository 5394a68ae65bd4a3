import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 18, 4), torch.randn(4, 3, 16)


def reference(signal, weights):
    return torch.nn.functional.conv1d(signal.mT, weights.permute(2, 0, 1)).mT
