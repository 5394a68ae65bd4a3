import torch


def inputs():
    torch.manual_seed(0)
    bins = torch.tensor([[[5], [0]], [[2], [7]]], dtype=torch.int32)
    return (
        torch.randint(9, (8,)).to(torch.uint32),
        bins,
        torch.randint(1, 9, (2, 2)).to(torch.uint32),
    )


def reference(counts, bins, hits):
    return (2 * counts.long()).index_add(0, bins.flatten(), hits.flatten().long()).to(torch.uint32)
