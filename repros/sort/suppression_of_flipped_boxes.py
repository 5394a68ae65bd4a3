import torch


def inputs():
    return torch.tensor([[[1, 1, 0, 0], [0, 0.1, 1, 1.1], [0, 10, 1, 11]]]), torch.tensor(
        [[[0.9, 0.8, 0.3]]]
    )


def reference(boxes, scores):
    # The second box covers most of the first, and the third is far from both.
    return torch.tensor([[0, 0, 0], [0, 0, 2]])
