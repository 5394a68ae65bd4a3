import torch


def inputs():
    torch.manual_seed(0)
    return (
        torch.randn(2, 8, 4),
        torch.tensor([[5], [0], [3]], dtype=torch.int32),
        torch.randn(2, 3, 4),
    )


def reference(cache, positions, keys):
    return (-cache).index_copy(1, positions[:, 0].long(), keys)
