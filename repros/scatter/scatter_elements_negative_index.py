import torch

# IREE updates the table in place, which is not this bug.
CHECK_ARGUMENTS = False


def inputs():
    torch.manual_seed(0)
    # No negative index in the first row, so that the faulty write stays inside the buffer.
    return torch.randn(3, 5), torch.tensor([[1], [-1], [-3]]), torch.randn(3, 1)


def reference(table, indices, updates):
    return table.scatter(1, indices % 5, updates)
