import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return tuple(
        torch.randint(-3, 4, (7, 7), generator=generator, dtype=torch.int8) for _ in range(2)
    )


def reference(a, b):
    return torch.mm(a, b)
