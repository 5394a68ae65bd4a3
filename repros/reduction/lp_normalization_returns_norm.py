import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(3, 8),)


def reference(embeddings):
    return torch.nn.functional.normalize(embeddings, dim=-1)
