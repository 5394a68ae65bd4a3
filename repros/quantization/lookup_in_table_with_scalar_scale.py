import torch


def inputs():
    torch.manual_seed(0)
    codes = torch.randint(-128, 128, (8,), dtype=torch.int8)
    return codes, torch.tensor(0.25), torch.tensor([7, 5, 0, 2], dtype=torch.int32)


def reference(codes, scale, ids):
    return (codes * scale)[ids]
