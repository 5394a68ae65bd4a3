import torch


def inputs():
    torch.manual_seed(0)
    # No negative index in the first row, so that the faulty read stays inside the buffer.
    return torch.randn(3, 5), torch.tensor([[0, 4], [-1, 2], [-2, -5]])


def reference(logits, indices):
    return logits.gather(1, indices % 5)
