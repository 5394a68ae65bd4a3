import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(4, 8), torch.tensor([6, 0, 3, 7], dtype=torch.int32)


def reference(logits, labels):
    scores = logits.exp()
    return scores[torch.arange(4), labels], scores.sum(1)
