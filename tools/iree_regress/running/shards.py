"""One run's jobs, split over machines that do not talk to each other."""

from collections.abc import Sequence
from dataclasses import replace

from iree_regress.records.results_file import Shard
from iree_regress.running.jobs import Job
from iree_regress.running.runner import cost
from iree_regress.system.files import digest_of


def take_share(shard: Shard, jobs: Sequence[Job]) -> tuple[Shard, list[Job]]:
    """The shard with the digest of its plan, and its share of the jobs in their order."""
    ordered = sorted(jobs, key=lambda job: (str(job), job.path))
    costs = list(map(cost, ordered))
    owners = dict(zip(ordered, deal(costs, shard.count), strict=True))
    plan = digest_of(list(map(str, ordered)), costs)[:16]
    return replace(shard, plan=plan), [job for job in jobs if owners[job] == shard.index]


def deal(costs: Sequence[float], count: int) -> list[int]:
    """The shard of each cost: the dearest first, each to the shard that has least so far."""
    loads = dict.fromkeys(range(1, count + 1), 0.0)
    owners = [0] * len(costs)
    for n in sorted(range(len(costs)), key=lambda n: -costs[n]):
        owners[n] = min(loads, key=loads.__getitem__)
        loads[owners[n]] += costs[n]
    return owners
