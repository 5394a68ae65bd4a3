import torch


def inputs():
    torch.manual_seed(0)
    # Small integers, since a sum in f16 is exact for those in any order.
    return torch.randint(-1, 2, (4096,)).half(), torch.randint(-1, 2, (512, 4096)).half()


def reference(vector, matrix):
    return (matrix.float() @ vector.float()).half()
