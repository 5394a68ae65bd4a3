import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randint(-128, 128, (273,), dtype=torch.int8),)


def reference(packed):
    codes = torch.stack([packed << 4 >> 4, packed >> 4], dim=1)
    return codes.reshape(42, 13).T.contiguous()
