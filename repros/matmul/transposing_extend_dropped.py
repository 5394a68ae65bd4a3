import torch


def inputs():
    torch.manual_seed(0)
    activations = torch.randint(-100, 100, (4, 8), dtype=torch.int32)
    return activations, torch.randint(-128, 128, (8, 8), dtype=torch.int8)


def reference(activations, weights):
    return activations @ weights.T.int()
