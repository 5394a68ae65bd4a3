import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    return tuple(torch.randn(128, 32, 6, generator=generator).half() for _ in range(3))


def reference(query, key, value):
    scores = query.float() @ key.float().mT * 0.408
    return (scores.softmax(-1) @ value.float()).half()
