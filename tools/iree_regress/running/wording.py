"""Results in words, for a terminal."""

from collections import Counter
from collections.abc import Iterable, Sequence

from iree_regress.records.results_file import JobFault
from iree_regress.records.rows import Row
from iree_regress.records.status import Assessment, Status
from iree_regress.running.runner import Run

_CAUSE_LINES = 8
_PLACES = 4


def headline(row: Row) -> str:
    result = row.result
    if row.status is Status.SKIPPED:
        remark = row.reason
    elif result.outcome.is_failure:
        asserted = result.fingerprint.assertion
        described = result.reproduced or (asserted and row.status is Status.KNOWN)
        remark = f"{result.outcome}{' in an assertion' * bool(asserted)}"
        remark += "" if described else ", not the described bug"
        remark += ", on its first execution" * row.first_execution
    elif row.status is Status.STALE:
        remark = result.outcome
    elif result.diagnosis:
        remark = "fails as EXPECT says"
    elif result.ran:
        remark = "matches torch"
    else:
        remark = f"compiled, not run: {result.not_run}" if result.not_run else "pass"
    return f"{result.repro} [{row.setting}] {remark}{' (emulator)' * result.emulated}"


def details(row: Row) -> list[str]:
    """The cause, the commands that show it, and what to do next."""
    result = row.result
    lines = [f"{row.label}: {row.reason}", *result.diagnosis.splitlines()[:_CAUSE_LINES]]
    if places := result.failures[0].locations if result.failures else ():
        lines.append(f"at: {', '.join(places[:_PLACES])}")
    if stack := result.failures[0].stack if result.failures else ():
        lines += ["stack:", *(f"  {frame}" for frame in stack)]
    if result.commands:
        lines += ["reproduce:", *(f"  {command}" for command in result.commands)]
    if result.kept:
        lines.append(f"files kept in: {result.kept}")
    if row.boundary:
        lines += [f"triage: {line}" for line in row.boundary.lines]
    return [*lines, *row.next_steps]


def counts(rows: Sequence[Row] | Sequence[Assessment]) -> list[str]:
    """Such as `3 ok` and `1 known`."""
    order = list(Status)
    counted = Counter((order.index(each.status), each.unrecorded, each.label) for each in rows)
    return [f"{count} {label}" for (*_, label), count in sorted(counted.items())]


def tally(run: Run, rows: Sequence[Row] = ()) -> str:
    """`rows` take the place of the run's own, where a baseline has changed a status."""
    parts = counts(rows or list(run.done.values()))
    if emulated := sum(each.result.emulated for each in run.done.values()):
        parts[-1] += f" ({emulated} of {len(run.done)} on the emulator)"
    if stopped := sum(bool(fault.repro) for fault in run.faults):
        parts.append(f"{stopped} stopped by a fault of the set-up")
    if run.interrupted:
        parts.append(f"interrupted after {len(run.done)} of {len(run.jobs)}")
    return ", ".join(parts)


def fault_messages(faults: Iterable[JobFault]) -> list[str]:
    """One fault often stops many jobs; it is shown once."""
    counted = Counter(fault.message for fault in faults)
    return [text + (f" ({n} jobs)" if n > 1 else "") for text, n in counted.items()]


def fault_lines(faults: Iterable[JobFault]) -> list[str]:
    return [f"error: {message}" for message in fault_messages(faults)]
