import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 8, 2).half(), torch.randn(3, 2, 4)


def reference(signal, weights):
    return torch.conv1d(signal.float().mT, weights.permute(2, 1, 0)).mT.contiguous()
