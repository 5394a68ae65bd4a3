import torch

# The result is f32, but has only bf16's precision.
TOLERANCE = (2e-2, 2e-2)


def inputs():
    generator = torch.Generator().manual_seed(0)
    a = torch.rand(2, 2, 4, 1024, generator=generator)
    b = torch.rand(2, 2, 1024, 4, generator=generator)
    return a.bfloat16(), b.bfloat16()


def reference(a, b):
    return torch.matmul(a, b).float()
