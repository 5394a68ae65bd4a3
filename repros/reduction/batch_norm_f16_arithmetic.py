import torch


def inputs():
    torch.manual_seed(0)
    image = (1000 * torch.randn(1, 2, 4, 4)).half()
    weight, bias, mean, variance = torch.tensor(
        [[0.01, 0.02], [1, -1], [3, -2], [1e-4, 2e-4]]
    ).half()
    return image, weight, bias, mean, variance


def reference(image, weight, bias, mean, variance):
    return torch.nn.functional.batch_norm(image, mean, variance, weight, bias)
