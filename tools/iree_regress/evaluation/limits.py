"""LIMIT lines, and the chip's own shared-memory size."""

import re

from iree_regress.evaluation.kernels import METRICS, kernel_usage
from iree_regress.evaluation.workspace import Workspace
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.mlir import source

_UNITS = {"shared-memory": " bytes of shared memory", "scratch": " bytes of scratch"}


def check_limits(work: Workspace, *, compiled: bool = True) -> list[Failure]:
    """Also puts the worst kernel's figures into the metrics."""
    worst = _measure(work)
    work.metrics |= {metric: figure for metric, (figure, _) in worst.items()}
    budgets = [(limit.budget, limit.metric, "the limit is") for limit in work.recipe.limits]
    stops_early = any(flag.startswith("--compile-to") for flag in work.compile_command())
    if compiled and not stops_early and (size := work.target.shared_memory):
        budgets.append((size, "shared-memory", f"{work.target.chip} has"))
    failures: dict[str, Failure] = {}
    for budget, metric, whose in sorted(budgets):
        if metric not in worst:
            text = f"{metric} cannot be measured on {work.target}, so its limit fails"
        elif (figure := worst[metric][0]) > budget:
            unit = _UNITS.get(metric, f" {metric}")
            text = f"{metric}: {worst[metric][1]} uses {figure}{unit}; {whose} {budget}"
        else:
            continue
        failures.setdefault(metric, Failure(Outcome.CHECK, Stage.LIMIT, (text,), name=metric))
    return list(failures.values())


def _measure(work: Workspace) -> dict[str, tuple[int, str]]:
    """The highest figure of each metric, and who has it."""
    worst: dict[str, tuple[int, str]] = {}
    kernels = kernel_usage(work)
    if kernels == {}:
        worst = dict.fromkeys(METRICS[work.target.family], (0, ""))
    for name, usage in (kernels or {}).items():
        for metric, figure in usage.items():
            worst[metric] = max(worst.get(metric, (0, "")), (figure, f"kernel {name}"))
    if work.ir("flow").exists():
        lines = source.pieces(work.ir("flow"))
        count = sum(bool(re.search(rb"\bflow\.dispatch [@{]", line)) for line in lines)
        worst["dispatches"] = (count, "the program")
    return worst
