import torch

# To 3.13 IREE sorts the caller's keys, which is the bug of sort_clobbers_input.
CHECK_ARGUMENTS = False


def inputs():
    generator = torch.Generator().manual_seed(0)
    return (torch.randn(5, 2, 2, generator=generator),)


def reference(keys):
    return keys.argsort(dim=2, descending=True)
