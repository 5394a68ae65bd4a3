import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 12), torch.tensor(3)


def reference(tokens, heads):
    return tokens.reshape(2, heads, -1).square().transpose(1, 2).contiguous()
