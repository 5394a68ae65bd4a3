import torch


def calls():
    torch.manual_seed(0)
    logits = torch.randn(131072).half()
    return [("main", (logits.index_fill(0, torch.tensor(token), 9),)) for token in (70001, 300)]


def reference(logits):
    return logits.argmax().int()
