"""One run's jobs, split over machines that do not talk to each other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from iree_regress.running.jobs import Job
from iree_regress.running.runner import cost
from iree_regress.system.files import digest_of

_MOST_SHARDS = 9999


@dataclass(frozen=True, order=True)
class Shard:
    index: int
    """From 1."""
    count: int
    plan: str = ""
    """A digest of all the jobs and their costs. Shards fit together only where it is the same."""

    def __post_init__(self) -> None:
        if not 1 <= self.index <= self.count <= _MOST_SHARDS:
            raise ValueError(f"there is no shard {self}: K/N needs K from 1 to N")

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := re.fullmatch(r"([0-9]{1,4})/([0-9]{1,4})", text)):
            raise ValueError(f"'{text}' is not K/N, such as 1/4")
        return cls(int(match[1]), int(match[2]))

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"

    def take(self, jobs: Sequence[Job]) -> tuple[Self, list[Job]]:
        """This shard of these jobs, and its share of them in their order."""
        ordered = sorted(jobs, key=lambda job: (str(job), job.path))
        costs = list(map(cost, ordered))
        owners = dict(zip(ordered, deal(costs, self.count), strict=True))
        plan = digest_of(list(map(str, ordered)), costs)[:16]
        return replace(self, plan=plan), [job for job in jobs if owners[job] == self.index]


def deal(costs: Sequence[float], count: int) -> list[int]:
    """The shard of each cost: the dearest first, each to the shard that has least so far."""
    loads = dict.fromkeys(range(1, count + 1), 0.0)
    owners = [0] * len(costs)
    for n in sorted(range(len(costs)), key=lambda n: -costs[n]):
        owners[n] = min(loads, key=loads.__getitem__)
        loads[owners[n]] += costs[n]
    return owners
