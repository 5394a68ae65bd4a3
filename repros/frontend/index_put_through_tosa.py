import torch


def inputs():
    rows = torch.tensor([1, 0, 1]), torch.tensor([[0, 1, 0]])
    columns = torch.tensor([3, 0, 2]), torch.tensor([[1, 3, 0]])
    return torch.arange(8).reshape(2, 4), torch.tensor([-10, 20, 30]), *rows, *columns


def reference(table, values, rows_3, rows_1x3, columns_3, columns_1x3):
    return (
        table.index_put((rows_3, columns_3), values),
        table.index_put((rows_1x3, columns_1x3), values),
    )
