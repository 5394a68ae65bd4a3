"""One Llama layer with a paged KV cache, whose heads and feed-forward units are split in two."""

import torch
from torch import nn

WIDTH, HEAD, HIDDEN, PAGE, PAGES = 16, 8, 16, 4, 8

PARAMETER_FILE = True
PLACEMENT = {"shards.0": 0, "cache.0": 0, "shards.1": 1, "cache.1": 1}


def normalised(x):
    return x * torch.rsqrt((x * x).mean(-1, keepdim=True) + 1e-5)


class Shard(nn.Module):
    """One attention head, and half of the feed-forward units."""

    def __init__(self):
        super().__init__()
        self.query = nn.Linear(WIDTH, HEAD, bias=False)
        self.key_value = nn.Linear(WIDTH, 2 * HEAD, bias=False)
        self.out = nn.Linear(HEAD, WIDTH, bias=False)
        self.gate_up = nn.Linear(WIDTH, 2 * HIDDEN, bias=False)
        self.down = nn.Linear(HIDDEN, WIDTH, bias=False)

    def attend(self, x, slots, context, mask, cache):
        """A slot of the cache holds one token's key and value."""
        cache[slots] = self.key_value(x.flatten(0, 1))
        past = cache[context]
        scores = self.query(x) @ past[..., :HEAD].transpose(1, 2) * HEAD**-0.5
        return self.out((scores + mask).softmax(-1) @ past[..., HEAD:])

    def feed_forward(self, x):
        both = self.gate_up(x)
        return self.down(nn.functional.silu(both[..., :HIDDEN]) * both[..., HIDDEN:])


class Layer(nn.Module):
    """It has no rotary embedding, to stay quick to compile."""

    def __init__(self):
        super().__init__()
        self.shards = nn.ModuleList([Shard(), Shard()])

    def prefill(self, x, positions, table, cache):
        """`table` has the two pages of each sequence."""
        offsets = torch.arange(2 * PAGE)
        context = table[:, offsets // PAGE] * PAGE + offsets % PAGE
        slots = context.gather(1, positions).flatten()
        mask = torch.where(offsets > positions[..., None], -1e9, 0.0)
        h = normalised(x)
        for shard, part in zip(self.shards, cache, strict=True):
            x = x + shard.attend(h, slots, context, mask, part)
        h = normalised(x)
        for shard in self.shards:
            x = x + shard.feed_forward(h)
        return x

    decode = prefill


model = Layer()
BATCH, LENGTH = torch.export.Dim("batch", max=4), torch.export.Dim("length", max=2 * PAGE)
TOKENS = {0: BATCH, 1: LENGTH}
SHAPES = {"x": TOKENS, "positions": TOKENS, "table": {0: BATCH}}
DYNAMIC_SHAPES = {"prefill": SHAPES, "decode": SHAPES}


def calls():
    cache = [torch.zeros(PAGES * PAGE, 2 * HEAD) for _ in range(2)]
    table = torch.tensor([[5, 2], [0, 7], [3, 6]])

    def step(batch, start, length):
        positions = torch.arange(start, start + length).repeat(batch, 1)
        return torch.randn(batch, length, WIDTH), positions, table[:batch], cache

    # The second decode step starts a new page, with a speculated token after its own. One sequence
    # has ended before the third.
    decodes = [step(3, 3, 1), step(3, 4, 2), step(2, 6, 1)]
    return [("prefill", step(3, 0, 3)), *(("decode", arguments) for arguments in decodes)]
