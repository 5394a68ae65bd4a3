import torch


def inputs():
    torch.manual_seed(0)
    return (torch.rand(2, 3, 3) + 3 * torch.eye(3),)


def reference(matrices):
    return (-matrices).det()
