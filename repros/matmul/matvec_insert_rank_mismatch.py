import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(128, 64, dtype=torch.float16), torch.randn(1, 64, dtype=torch.float16)


def reference(weights, token):
    return (weights.float() @ token.float().T).half()
