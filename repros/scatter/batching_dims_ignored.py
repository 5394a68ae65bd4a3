import torch


def inputs():
    torch.manual_seed(0)
    return torch.randint(0, 6, (3, 4, 1), dtype=torch.int32), torch.randn(3, 4)


def reference(bins, weights):
    return torch.zeros(3, 6).scatter_add(1, bins[..., 0].long(), weights)
