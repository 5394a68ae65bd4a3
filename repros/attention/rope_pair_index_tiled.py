import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(3, 70), torch.polar(torch.ones(3, 35), torch.randn(3, 35))


def reference(query, turns):
    points = torch.view_as_complex(query.view(-1, 35, 2))
    return torch.view_as_real(points * turns).flatten(1)
