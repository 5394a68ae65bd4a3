import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 16, 16, 32, dtype=torch.bfloat16), torch.randn(
        32, 1, 1, 32, dtype=torch.bfloat16
    )


def reference(image, weights):
    return image[:, ::2, ::2].float() @ weights[:, 0, 0].float().T
