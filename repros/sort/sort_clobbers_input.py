import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return torch.randn(12, generator=generator), torch.arange(12, dtype=torch.int32)


def reference(keys, tags):
    values, order = keys.sort()
    return values, tags[order], tags
