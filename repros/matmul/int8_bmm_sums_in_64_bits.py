import torch


def inputs():
    torch.manual_seed(0)
    return torch.randint(-100, 100, (2, 32, 64), dtype=torch.int8), torch.randint(
        -100, 100, (2, 64, 32), dtype=torch.int8
    )


def reference(rows, columns):
    return rows.int() @ columns.int()
