"""Print iree-turbine's export of a cache update on two devices.

The argument says how the second shard gets to its device: `transfer` or `affinity`.
"""

import sys

import torch
from iree.turbine import aot
from iree.turbine.ops.iree import transfer_to_logical_device

TRANSFER = {"transfer": True, "affinity": False}[sys.argv[1]]


class CacheUpdate(torch.nn.Module):
    def forward(self, shard0, shard1, pages, keys0, keys1):
        if TRANSFER:
            shard1 = transfer_to_logical_device("1", shard1)
            keys1 = transfer_to_logical_device("1", keys1)
        shard0.index_put_((pages,), keys0)
        shard1.index_put_((transfer_to_logical_device("1", pages),), keys1)
        return -keys0


shards = torch.empty(8, 4, 2), torch.empty(8, 4, 2)
keys = torch.empty(3, 4, 2), torch.empty(3, 4, 2)
devices = {position: aot.DeviceAffinity(device) for position, device in enumerate((0, 1, 0, 0, 1))}
exported = aot.export(
    CacheUpdate(),
    args=(*shards, torch.arange(3), *keys),
    arg_device=None if TRANSFER else devices,
)
print(exported.mlir_module)
