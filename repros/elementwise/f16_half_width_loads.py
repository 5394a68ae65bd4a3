import torch


def inputs():
    torch.manual_seed(0)
    # Whole numbers add exactly, which keeps the cpu's f16 rounding out of this repro.
    return tuple(torch.randint(-500, 500, (8192,)).half() for _ in range(2))


def reference(residual, update):
    return residual + update
