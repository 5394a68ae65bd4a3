import torch

# IREE scatters into the caller's x, which is another bug (iree-org/iree issue 16168).
CHECK_ARGUMENTS = False


def inputs():
    generator = torch.Generator().manual_seed(0)
    mask = torch.tensor([[False], [True], [False], [True], [True]])
    return torch.randint(1, 99, (5, 1), generator=generator), mask, torch.tensor(-7)


def reference(x, mask, fill):
    return x.index_put((mask,), fill)
