import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(256, 8).log_softmax(dim=1), torch.randint(8, (256,))


def reference(log_probs, targets):
    return log_probs.gather(1, targets[:, None]).sum()
