"""Running a compiled module, and comparing what it gives with the reference's values."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from iree_regress.evaluation import misfits
from iree_regress.evaluation.observation import Observation
from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.buffers import Output
from iree_regress.execution.calls import Call, Outputs, execute
from iree_regress.execution.entry_points import EntryPoint, entry_points
from iree_regress.execution.executor import Executor, Module, NotRun
from iree_regress.failures.failure import Difference, Failure, Mismatch, Outcome, Stage
from iree_regress.mlir.dtypes import BY_NAME
from iree_regress.reference.compare import mismatch
from iree_regress.reference.tolerance import EXACT, tolerance_of
from iree_regress.reference.values import Array, Values
from iree_regress.system.faults import Fault


@dataclass(frozen=True)
class Compared:
    """One result, or one argument after the call."""

    stage: Stage
    number: int
    expected: Array
    tolerance: tuple[float, float]

    @property
    def subject(self) -> str:
        return f"{self.stage} {self.number}"

    def among(self, outputs: Outputs) -> Output:
        return (outputs.results if self.stage is Stage.RESULT else outputs.arguments)[self.number]

    def mismatch(self, outputs: Outputs) -> Mismatch | None:
        output, expected = self.among(outputs), self.expected
        if output.shape != expected.shape:
            return Mismatch(Difference.SHAPE, str(list(output.shape)), str(list(expected.shape)))
        if (actual := output.read_as(expected.dtype.name)) is None:
            return Mismatch(Difference.DTYPE, output.element, BY_NAME[expected.dtype.name].label)
        return mismatch(actual, expected, self.tolerance)

    def differs_between(self, one: Outputs, other: Outputs) -> bool:
        first, second = self.among(one).array, self.among(other).array
        if first is None or second is None:
            return first is not second
        return bool(mismatch(first, second, self.tolerance))


def module_of(work: Workspace) -> Module:
    run_flags = tuple(map(work.expand_flag, work.recipe.run_flags))
    return Module(work.module, work.recipe.devices, run_flags)


def entry_of(work: Workspace) -> EntryPoint:
    try:
        exported = entry_points(work.module, work.program)
    except ValueError:
        raise Fault(
            f"{work.repro.path}: with these flags the compiler's output is not a module to run"
        ) from None
    public = [name for name in exported if not name.startswith("__") and "$async" not in name]
    name = work.recipe.entry or (public[0] if len(public) == 1 else "main")
    if name not in exported:
        raise Fault(
            f"{work.repro.path}: there is no public function @{name}; "
            f"ENTRY names one of: {', '.join(public) or 'none'}"
        )
    return exported[name]


def load_module(work: Workspace, executor: Executor) -> Observation:
    """All that can be tried without a reference: it loads, and its initialisers run."""
    loaded = execute(executor, work, module_of(work), None)
    return Observation() if isinstance(loaded, Outputs) else _stopped(executor, loaded)


def run_and_compare(work: Workspace, executor: Executor, values: Values) -> Observation:
    entry = entry_of(work)
    misfits.check_before_call(work, entry, values)
    seen = _run_and_compare(work, executor, entry, values)

    def passes_in(other: Workspace) -> bool:
        again = _run_and_compare(other, executor, entry_of(other), values)
        return bool(again.ran_on) and not again.failures

    misfits.check_after_call(work, entry, values, seen.failures, passes_in)
    return seen


def _run_and_compare(
    work: Workspace, executor: Executor, entry: EntryPoint, values: Values
) -> Observation:
    if len(entry.results) != len(values.results):
        counts = Mismatch(Difference.COUNT, str(len(entry.results)), str(len(values.results)))
        return Observation(
            (Failure(Outcome.WRONG, Stage.RESULT, mismatch=counts),), ran_on=executor.name
        )
    if not (compared := list(values_to_compare(entry, values))):
        raise Fault(f"{work.recipe.reference}: no result and no argument is left to compare")
    read_back = tuple(value.number for value in compared if value.stage is Stage.ARGUMENT)
    call, module = Call(entry, values.arguments, read_back), module_of(work)
    runs: list[Outputs] = []
    wrong: dict[int, tuple[Mismatch, Outputs]] = {}
    wanted = 1
    while len(runs) < wanted:
        outputs = execute(executor, work, module, call, variant=len(runs))
        if not isinstance(outputs, Outputs):
            if wrong:  # The first run stands, and this one shows only that it varies.
                break
            return _stopped(executor, outputs)
        runs.append(outputs)
        for index, value in enumerate(compared):
            if index not in wrong and (found := value.mismatch(outputs)):
                wrong[index] = found, outputs
        # A second run tells a bug that always gives the same values from one that gives garbage.
        wanted = 1 + max(runs[0].launch.other_orders, bool(wrong) and not executor.emulated)
    if (instructions := runs[0].launch.instructions) is not None:
        work.metrics["instructions"] = instructions

    def failure(value: Compared, found: Mismatch, outputs: Outputs) -> Failure:
        varies = len(runs) < wanted or any(value.differs_between(runs[0], run) for run in runs[1:])
        ports = entry.results if value.stage is Stage.RESULT else entry.arguments
        return Failure(
            Outcome.WRONG,
            value.stage,
            number=value.number,
            name=ports[value.number].name,
            mismatch=replace(found, varies=varies),
            emulated=executor.emulated,
            race=executor.emulated and (varies or outputs is not runs[0]),
            command=outputs.launch.command,
        )

    failures = tuple(failure(compared[index], *wrong[index]) for index in sorted(wrong))
    return Observation(failures, ran_on=executor.name)


def values_to_compare(entry: EntryPoint, values: Values) -> Iterator[Compared]:
    for n, array in enumerate(values.results):
        yield Compared(Stage.RESULT, n, array, tolerance_of(values, f"result {n}"))
    for n, array in enumerate(values.arguments):
        if n in values.updated:
            tolerance = tolerance_of(values, f"argument {n}")
            yield Compared(Stage.ARGUMENT, n, values.updated[n], tolerance)
        elif values.check_arguments and entry.arguments[n].is_buffer:
            yield Compared(Stage.ARGUMENT, n, array, EXACT)


def _stopped(executor: Executor, reason: Failure | NotRun) -> Observation:
    if isinstance(reason, NotRun):
        return Observation(not_run=reason.reason)
    # So that a failure which only the emulator shows always names it.
    return Observation((reason,), ran_on=executor.name if executor.emulated else "")
