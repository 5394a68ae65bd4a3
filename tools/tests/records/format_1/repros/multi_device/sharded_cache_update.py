import torch


def inputs():
    generator = torch.Generator().manual_seed(0)
    cache = torch.randn(8, 4, 4, generator=generator)  # page, position, head
    keys = torch.randn(3, 4, 4, generator=generator)
    return *cache.chunk(2, dim=2), torch.tensor([6, 0, 3]), *keys.chunk(2, dim=2)


def reference(shard0, shard1, pages, keys0, keys1):
    # The unsharded update, since a sharded reference could share the export's mistake.
    cache = torch.cat([shard0, shard1], dim=2)
    cache[pages] = torch.cat([keys0, keys1], dim=2)
    for shard, heads in zip((shard0, shard1), cache.chunk(2, dim=2), strict=True):
        shard.copy_(heads)
    return -keys0
