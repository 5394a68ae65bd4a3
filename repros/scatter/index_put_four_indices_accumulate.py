import torch

# IREE scatters into the caller's x, which is another bug (iree-org/iree issue 16168).
CHECK_ARGUMENTS = False


def inputs():
    generator = torch.Generator().manual_seed(0)
    return (
        torch.randn(2, 3, 4, 5, generator=generator),
        torch.randint(4, (6, 1), generator=generator),
        torch.randint(5, (7,), generator=generator),
        torch.randn(2, 3, 6, 7, generator=generator),
    )


def reference(x, rows, columns, values):
    return torch.ops.aten.index_put(x, [None, None, rows, columns], values, True)
