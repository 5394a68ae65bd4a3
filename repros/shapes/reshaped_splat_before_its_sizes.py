import torch


def calls():
    torch.manual_seed(0)
    return [
        ("main", (torch.randn(length), torch.tensor(groups)))
        for length, groups in [(6, 2), (12, 4)]
    ]


def reference(values, groups):
    return values[0].repeat(len(values)).reshape(groups, -1)
