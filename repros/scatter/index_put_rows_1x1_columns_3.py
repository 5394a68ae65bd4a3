import torch

# IREE scatters into the caller's x, which is another bug (iree-org/iree issue 16168).
CHECK_ARGUMENTS = False


def inputs():
    rows, columns = torch.tensor([[1]]), torch.tensor([3, 0, 2])
    return torch.arange(8).reshape(2, 4), rows, columns, torch.tensor([-10, 20, 30])


def reference(x, rows, columns, values):
    return x.index_put((rows, columns), values)
