"""How many `ops` cases a hunt tries in a minute of CPU time, against one case to a module.

    python tools/benchmarks/hunting.py [SEED [BATCHES]]

Both sides export, compile for the CPU, run and compare the same cases, and have to agree on the
outcome of each. Neither pays for importing torch, nor for writing repros.
"""

import random
import sys
from collections.abc import Sequence
from pathlib import Path

from iree_regress.evaluation.session import Session
from iree_regress.hunting.hunt import SOURCES, HuntOptions, try_cases
from iree_regress.hunting.prepared import Batch, Request
from iree_regress.hunting.sources.serving import exported_cases
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain
from metering import cpu_seconds, print_heading, print_row

# Enough rounds through the ops to have every dtype.
_NUMBERS = range(16 * 700)


def outcomes(numbers: Sequence[int], seed: int, session: Session) -> tuple[dict[int, str], float]:
    """Of the cases that fail, with the seconds that torch took."""
    options = HuntOptions(Path(), Toolchain.installed(), (Target("cpu"),))
    started, request = cpu_seconds(), Request("ops", seed, "", tuple(numbers))
    batch = Batch.of(request, exported_cases(request), session.scratch)
    in_torch = cpu_seconds() - started
    (trial,) = try_cases(batch.cases, options, session)
    return {case.label.number: each.outcome for case, each in trial.failures.items()}, in_torch


def main(seed: int = 1, batches: int = 2) -> None:
    size, totals = SOURCES["ops"][0], {"together": [0.0, 0.0], "alone": [0.0, 0.0]}
    with Session() as session:
        outcomes(range(4), seed, session)  # Whatever is done once is done here.
        for start in random.Random(seed).sample(_NUMBERS[::size], batches):
            numbers, seen = range(start, start + size), []
            for name, parts in (("together", [numbers]), ("alone", [[n] for n in numbers])):
                started, failed = cpu_seconds(), dict[int, str]()
                for part in parts:
                    own, in_torch = outcomes(part, seed, session)
                    failed |= own
                    totals[name][1] += in_torch
                totals[name][0] += cpu_seconds() - started
                seen.append(failed)
            if differing := seen[0].items() ^ seen[1].items():
                print(f"The two sides differ on {sorted(differing)}")
    print_heading("Cases", "CPU s", "Of them in torch", "Cases a CPU minute")
    for name, (seconds, in_torch) in totals.items():
        print_row(name, f"{seconds:.1f}", f"{in_torch:.1f}", f"{60 * size * batches / seconds:.0f}")
    print(f"Ratio: {totals['alone'][0] / totals['together'][0]:.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
