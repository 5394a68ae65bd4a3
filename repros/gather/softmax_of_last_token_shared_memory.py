import torch

# Most probabilities are below the default absolute tolerance.
TOLERANCE = (1e-4, 1e-9)


def inputs():
    torch.manual_seed(0)
    return 4 * torch.randn(2, 2, 16384, dtype=torch.float16), torch.tensor([1, 0])


def reference(logits, last):
    return logits[torch.arange(2), last].float().softmax(-1)
