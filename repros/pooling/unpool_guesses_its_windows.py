import torch
from torch.nn import functional


def inputs():
    # Each index lies in its window of 3x3, at a stride of 3 and with a padding of 1.
    places = torch.tensor([[1, 10], [13, 22]]).repeat(2, 2, 1, 1)
    return torch.arange(1.0, 17).reshape(2, 2, 2, 2), places


def reference(maxima, places):
    return functional.max_unpool2d(maxima, places, 3, stride=3, padding=1, output_size=(6, 6))
