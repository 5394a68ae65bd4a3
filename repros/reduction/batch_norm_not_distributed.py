import torch


def inputs():
    torch.manual_seed(0)
    return (torch.randn(2, 4, 16, 16),)


def reference(batch):
    variance, mean = torch.var_mean(batch, (0, 2, 3), correction=0, keepdim=True)
    return (batch - mean) * variance.rsqrt()
