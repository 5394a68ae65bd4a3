"""Running a compiled module, and comparing what it gives with the reference's values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from iree_regress.evaluation import misfits
from iree_regress.evaluation.observation import Observation
from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.buffers import Output
from iree_regress.execution.calls import Call, Outputs, execute, execute_in_order
from iree_regress.execution.entry_points import EntryPoint, entry_points
from iree_regress.execution.executor import Executor, Module, NotRun
from iree_regress.failures.failure import Difference, Failure, Mismatch, Outcome, Stage
from iree_regress.mlir.dtypes import BY_NAME
from iree_regress.reference.compare import mismatch
from iree_regress.reference.tolerance import EXACT, tolerance_of
from iree_regress.reference.values import Array, Values
from iree_regress.system.faults import Fault

_MOST_BYTES_FILLED = 256 << 20


@dataclass(frozen=True)
class Compared:
    """One result, or one argument after a call."""

    call: int
    stage: Stage
    number: int
    expected: Array
    tolerance: tuple[float, float]
    earlier: "Compared | None" = None
    """The same buffer after the last call that took it, if the reference has updated it."""
    before: Array | None = None
    """What the reference had in that buffer before this call."""

    @property
    def part(self) -> str:
        return f"{self.stage} {self.number}"

    def among(self, run: Sequence[Outputs]) -> Output:
        outputs = run[self.call]
        return (outputs.results if self.stage is Stage.RESULT else outputs.arguments)[self.number]

    def mismatch(self, run: Sequence[Outputs]) -> Mismatch | None:
        output, expected = self.among(run), self.expected
        if output.shape != expected.shape:
            return Mismatch(Difference.SHAPE, str(list(output.shape)), str(list(expected.shape)))
        if (actual := output.read_as(expected.dtype.name)) is None:
            return Mismatch(Difference.DTYPE, output.element, BY_NAME[expected.dtype.name].label)
        had = self.earlier.among(run).read_as(expected.dtype.name) if self.earlier else None
        if had is not None and self.before is not None and had.shape == actual.shape:
            # What neither side changed was judged after the call that wrote it, by its tolerance.
            kept = _same_bits(actual, had) & _same_bits(expected, self.before)
            actual = np.where(kept, expected, actual)
        return mismatch(actual, expected, self.tolerance)

    def differs_between(self, one: Sequence[Outputs], other: Sequence[Outputs]) -> bool:
        if self.call >= min(len(one), len(other)):
            return True
        first, second = self.among(one).array, self.among(other).array
        if first is None or second is None:
            return first is not second
        return bool(mismatch(first, second, self.tolerance))


def module_of(work: Workspace) -> Module:
    run_flags = tuple(map(work.expand_flag, work.recipe.run_flags))
    return Module(work.module, work.recipe.devices, run_flags, work.target)


def entry_of(work: Workspace) -> EntryPoint:
    """The one that the repro calls, unless its reference names others."""
    exported, public = _exported(work)
    name = work.recipe.entry or (public[0] if len(public) == 1 else "main")
    if name not in exported:
        raise Fault(
            f"{work.repro.path}: there is no public function @{name}; "
            f"ENTRY names one of: {', '.join(public) or 'none'}"
        )
    return exported[name]


def entries_of(work: Workspace, values: Values) -> list[EntryPoint]:
    """One for each call."""
    if not values.names_entries:
        return [entry_of(work)]
    if work.recipe.entry:
        raise Fault(f"{work.repro.path}: calls() names the entries, so take the ENTRY line out")
    exported, public = _exported(work)
    for prefix, call in values.labelled():
        if call.entry not in exported:
            raise Fault(
                f"{work.recipe.reference}: {prefix}there is no public function @{call.entry}; "
                f"the module has: {', '.join(public) or 'none'}"
            )
    return [exported[call.entry] for call in values.calls]


def _exported(work: Workspace) -> tuple[dict[str, EntryPoint], list[str]]:
    """With the names of those that the program itself declares."""
    try:
        exported = entry_points(work.module, work.program)
    except ValueError:
        raise Fault(
            f"{work.repro.path}: with these flags the compiler's output is not a module to run"
        ) from None
    return exported, [n for n in exported if not n.startswith("__") and "$async" not in n]


def load_module(work: Workspace, executor: Executor) -> Observation:
    """All that can be tried without a reference: it loads, and its initialisers run."""
    loaded = execute(executor, work, module_of(work), None)
    return Observation() if isinstance(loaded, Outputs) else _stopped(executor, loaded)


def run_and_compare(work: Workspace, executor: Executor, values: Values) -> Observation:
    entries = entries_of(work, values)
    misfits.check_before_calls(work, entries, values)
    seen = _run_and_compare(work, executor, entries, values)

    def passes_in(other: Workspace) -> bool:
        again = _run_and_compare(other, executor, entries_of(other, values), values)
        return bool(again.ran_on) and not again.failures

    misfits.check_after_calls(work, entries, values, seen.failures, passes_in)
    return seen


def _run_and_compare(
    work: Workspace, executor: Executor, entries: Sequence[EntryPoint], values: Values
) -> Observation:
    for number, (entry, call) in enumerate(zip(entries, values.calls, strict=True)):
        if len(entry.results) != len(call.results):
            counts = Mismatch(Difference.COUNT, str(len(entry.results)), str(len(call.results)))
            miscount = Failure(Outcome.WRONG, Stage.RESULT, mismatch=counts)
            return Observation((_in_call(miscount, values, number),), ran_on=executor.name)
    if not (compared := list(values_to_compare(entries, values))):
        raise Fault(f"{work.recipe.reference}: no result and no argument is left to compare")
    read_back: list[list[int]] = [[] for _ in entries]
    for value in compared:
        read_back[value.call] += [value.number] * (value.stage is Stage.ARGUMENT)
    calls = [
        Call(entry, call.arguments, tuple(numbers), call.shared)
        for entry, call, numbers in zip(entries, values.calls, read_back, strict=True)
    ]
    runs: list[list[Outputs]] = []
    wrong: dict[int, tuple[Mismatch, list[Outputs]]] = {}
    stops: list[Failure] = []
    wanted = 1
    while len(runs) < wanted and not stops:
        run, stop = execute_in_order(executor, work, module_of(work), calls, variant=len(runs))
        if stop and wrong:  # The first run stands, and this one shows only that it varies.
            break
        if isinstance(stop, NotRun):
            return _stopped(executor, stop)
        runs.append(run)
        for index, value in enumerate(compared):
            if value.call < len(run) and index not in wrong and (found := value.mismatch(run)):
                wrong[index] = found, run
        if stop:
            stops.append(stop if stop.refused else _in_call(stop, values, len(run)))
            if not wrong:
                return _stopped(executor, stops[0])
        else:
            # A second run tells a bug that always gives the same values from garbage.
            again = bool(wrong) and not executor.emulated and _can_fill_memory(values)
            wanted = 1 + max(runs[0][0].launch.other_orders, again)
    if not stops and (instructions := runs[0][0].launch.instructions) is not None:
        work.metrics["instructions"] = instructions

    def failure(value: Compared, found: Mismatch, run: list[Outputs]) -> Failure:
        varies = len(runs) < wanted or any(value.differs_between(runs[0], r) for r in runs[1:])
        entry = entries[value.call]
        ports = entry.results if value.stage is Stage.RESULT else entry.arguments
        differing = Failure(
            Outcome.WRONG,
            value.stage,
            number=value.number,
            name=ports[value.number].name,
            mismatch=replace(found, varies=varies),
            emulated=executor.emulated,
            race=executor.emulated and (varies or run is not runs[0]),
            command=run[0].launch.command,
        )
        return _in_call(differing, values, value.call)

    failures = (failure(compared[index], *wrong[index]) for index in sorted(wrong))
    return Observation((*failures, *stops), ran_on=executor.name)


def _can_fill_memory(values: Values) -> bool:
    """A call's results share one allocation, and iree-run-module reserves as much for each one's
    copy. That costs nothing until the second run fills all new memory."""
    reserved = ((len(c.results) - 1) * sum(a.nbytes for a in c.results) for c in values.calls)
    return sum(reserved) <= _MOST_BYTES_FILLED


def values_to_compare(entries: Sequence[EntryPoint], values: Values) -> Iterator[Compared]:
    latest: dict[int, Compared] = {}
    for number, (entry, call) in enumerate(zip(entries, values.calls, strict=True)):
        for n, array in enumerate(call.results):
            yield Compared(number, Stage.RESULT, n, array, tolerance_of(call, f"result {n}"))
        for n, (buffer, array) in enumerate(zip(call.buffers, call.arguments, strict=True)):
            earlier = latest.get(buffer)
            # The reference may write again what is there already, and IREE round it another way.
            tolerance = earlier.tolerance if earlier else EXACT
            value = Compared(number, Stage.ARGUMENT, n, array, tolerance, earlier, array)
            if n in call.updated:
                tolerance = tolerance_of(call, f"argument {n}")
                value = replace(value, expected=call.updated[n], tolerance=tolerance)
            elif not (call.check_arguments and entry.arguments[n].is_buffer):
                continue
            if earlier or n in call.updated:
                latest[buffer] = value
            yield value


def _in_call(failure: Failure, values: Values, number: int) -> Failure:
    call = values.calls[number]
    if not call.entry:
        return failure
    alike = [other for other in values.calls if other.entry == call.entry]
    sizes = [
        f"argument {n} is {list(array.shape)}"
        for n, array in enumerate(call.arguments)
        if any(other.arguments[n].shape != array.shape for other in alike)
    ]
    return replace(failure, call=number, entry=call.entry, sizes=", ".join(sizes))


def _same_bits(one: Array, other: Array) -> Array:
    as_bytes = f"V{one.itemsize}"
    return np.asarray(one.view(as_bytes) == other.view(as_bytes))


def _stopped(executor: Executor, reason: Failure | NotRun) -> Observation:
    if isinstance(reason, NotRun):
        return Observation(not_run=reason.reason)
    # So that a failure which only the emulator shows always names it.
    return Observation((reason,), ran_on=executor.name if executor.emulated else "")
