import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return (
        torch.randn(3, 5, generator=generator),
        torch.randn(5, 4, generator=generator),
        torch.randn(3, 4, generator=generator),
    )


def reference(a, b, start):
    return start + a @ b, start
