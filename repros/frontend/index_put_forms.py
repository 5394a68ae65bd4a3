import torch

# IREE scatters into the caller's tensors, which is another bug (iree-org/iree issue 16168).
CHECK_ARGUMENTS = False


def inputs():
    generator = torch.Generator().manual_seed(0)
    # Each form writes to other places, so that a write into another form's result shows.
    return (
        torch.arange(8).reshape(2, 4),
        torch.tensor([-10, 20, 30]),
        torch.tensor([[1]]),
        torch.tensor([1, 0, 1]),
        torch.tensor([[0, 1, 0]]),
        torch.tensor([3, 0, 2]),
        torch.tensor([[1, 3, 0]]),
        torch.randn(2, 3, 4, 5, generator=generator),
        torch.randint(4, (6, 1), generator=generator),
        torch.randint(5, (7,), generator=generator),
        torch.randn(2, 3, 6, 7, generator=generator),
    )


def reference(table, values, *rest):
    all_rows, all_columns, (image, ys, xs, addends) = rest[:3], rest[3:5], rest[5:]
    put = [table.index_put((rows, columns), values) for rows in all_rows for columns in all_columns]
    summed = torch.ops.aten.index_put(image, [None, None, ys, xs], addends, True)
    return *put, summed, summed
