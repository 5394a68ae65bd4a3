import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    dividend = torch.randint(-20, 0, (3, 4), generator=generator)
    divisor = torch.randint(2, 7, (3, 4), generator=generator)
    return dividend.int(), divisor.int()


def reference(dividend, divisor):
    return torch.remainder(dividend, divisor)
