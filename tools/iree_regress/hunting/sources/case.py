"""A function of tensors, with one set of arguments."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from iree_regress.hunting.prepared import Label
from iree_regress.reference.widening import dtype_name


@dataclass(frozen=True, eq=False)
class Case:
    label: Label
    function: Callable[..., tuple[Any, ...]]
    arguments: tuple[Any, ...]
    dynamic: bool

    def copies(self) -> list[Any]:
        return [tensor.clone() for tensor in self.arguments]


def seeded(*parts: object) -> random.Random:
    """The global generators follow, since OpInfo's samples draw from all three."""
    choose = random.Random(repr(parts))
    for seed in (torch.default_generator.manual_seed, np.random.seed, random.seed):
        seed(choose.getrandbits(32))
    return choose


def title_of(call: str, arguments: Sequence[Any], dynamic: bool) -> str:
    types = ", ".join(f"{dtype_name(each)}{list(each.shape)}" for each in arguments)
    return call + f" on {types}" * bool(types) + ", with dynamic shapes" * dynamic
