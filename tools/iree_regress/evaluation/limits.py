"""LIMIT lines, and the chip's own shared-memory size."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from iree_regress.evaluation.kernels import METRICS, kernel_usage
from iree_regress.evaluation.observation import Observation
from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.emulated import find_emulator
from iree_regress.execution.emulator.launch import CHIPS
from iree_regress.execution.executor import Executor, NotRun
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.mlir import source
from iree_regress.toolchain.targets import Target

if TYPE_CHECKING:
    from iree_regress.reference.values import Values

INSTRUCTIONS = "instructions"
_UNITS = {
    "module-size": "bytes",
    "shared-memory": "bytes of shared memory",
    "scratch": "bytes of scratch",
}


def is_measurable(metric: str, target: Target) -> bool:
    if metric == INSTRUCTIONS:
        return target.family == "rocm" and target.chip in ("", *CHIPS)
    return metric in ("module-size", "dispatches", *METRICS.get(target.family, ()))


def check_limits(work: Workspace, *, compiled: bool = True) -> list[Failure]:
    """Those that need no run. Also puts the worst kernel's figures into the metrics."""
    worst = _measure(work)
    work.metrics |= {metric: figure for metric, (figure, _) in worst.items()}
    budgets = [(limit.budget, limit.metric, "the limit is") for limit in work.recipe.limits]
    stops_early = any(flag.startswith("--compile-to") for flag in work.compile_command())
    if compiled and not stops_early and (size := work.target.shared_memory):
        budgets.append((size, "shared-memory", f"{work.target.chip} has"))
    failures: dict[str, Failure] = {}
    for budget, metric, whose in sorted(budgets):
        if metric == INSTRUCTIONS:
            continue
        if metric not in worst:
            failures.setdefault(metric, _unmeasured(metric, f"on {work.target}"))
        elif worst[metric][0] > budget:
            failures.setdefault(metric, _exceeded(metric, *worst[metric], f"{whose} {budget}"))
    return list(failures.values())


def check_instructions(
    work: Workspace, executor: Executor | NotRun, values: "Values | None", run: Observation
) -> list[Failure]:
    """After the run. With nothing to run on, the result says `not run`, as it does for values."""
    budgets = [limit.budget for limit in work.recipe.limits if limit.metric == INSTRUCTIONS]
    if not budgets:
        return []
    if not is_measurable(INSTRUCTIONS, work.target):
        return [_unmeasured(INSTRUCTIONS, f"on {work.target}")]
    if not work.recipe.reference:
        return [_unmeasured(INSTRUCTIONS, "without a reference to give the inputs")]
    if isinstance(executor, NotRun) or not values:
        return []
    if not executor.emulated:
        run = _run_on_emulator(work, values)
    if INSTRUCTIONS not in work.metrics:
        # Work past the emulator's budget ends here, and that is what the limit is to catch.
        why = run.not_run or "the run on the emulator did not finish"
        return [] if run.failures and executor.emulated else [_unmeasured(INSTRUCTIONS, f"({why})")]
    figure, budget = int(work.metrics[INSTRUCTIONS]), min(budgets)
    failure = _exceeded(INSTRUCTIONS, figure, "the run", f"the limit is {budget}")
    return [replace(failure, emulated=True)] if figure > budget else []


def _run_on_emulator(work: Workspace, values: "Values") -> Observation:
    """A GPU counts no instructions."""
    from iree_regress.evaluation.comparing import run_and_compare

    emulator = find_emulator(work.target, work.toolchain, work.session, required=False)
    if isinstance(emulator, NotRun):
        return Observation(not_run=emulator.reason)
    return run_and_compare(work, emulator, values)


def _exceeded(metric: str, figure: int, who: str, limit: str) -> Failure:
    text = f"{metric}: {who} uses {figure} {_UNITS.get(metric, metric)}; {limit}"
    return Failure(Outcome.CHECK, Stage.LIMIT, (text,), name=metric)


def _unmeasured(metric: str, why: str) -> Failure:
    text = f"{metric} cannot be measured {why}, so its limit fails"
    return Failure(Outcome.CHECK, Stage.LIMIT, (text,), name=metric)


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
    if "module-size" in work.metrics:
        worst["module-size"] = (int(work.metrics["module-size"]), "the module")
    return worst
