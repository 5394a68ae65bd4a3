import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    ids = torch.randint(1024, (4, 7), generator=generator)
    ids[0, :2] = torch.tensor([0, 1023])
    return ids, torch.randn(1024, 64, generator=generator).half()


def reference(ids, table):
    return torch.nn.functional.embedding(ids, table.float())
