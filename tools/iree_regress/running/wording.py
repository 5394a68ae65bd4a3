"""A result in words: the cause, the command that shows it, and what to do next."""

from collections import Counter
from collections.abc import Iterable

from iree_regress.records.results_file import JobFault
from iree_regress.records.status import Assessment, Status
from iree_regress.running.jobs import Job
from iree_regress.running.runner import Run
from iree_regress.system.suggestions import command_line

_CAUSE_LINES = 8


def headline(assessment: Assessment) -> str:
    result = assessment.result
    variant = " ".join([result.target, result.iree, *result.flags])
    if assessment.status is Status.SKIPPED:
        remark = assessment.reason
    elif result.outcome.is_failure:
        remark = f"{result.outcome}{'' if result.reproduced else ', not the described bug'}"
    elif assessment.status is Status.STALE:
        remark = result.outcome
    elif result.diagnosis:
        remark = "fails as EXPECT says"
    else:
        remark = (
            "matches torch" if result.ran else "compiled, not run" if result.not_run else "pass"
        )
    return f"{result.repro} [{variant}] {remark}{' (emulator)' * result.emulated}"


def details(job: Job, assessment: Assessment) -> list[str]:
    result = assessment.result
    lines = [
        f"{assessment.label}: {assessment.reason}",
        *result.diagnosis.splitlines()[:_CAUSE_LINES],
    ]
    if result.commands:
        lines += ["reproduce:", *(f"  {command}" for command in result.commands)]
    if result.kept:
        lines.append(f"files kept in: {result.kept}")
    return [*lines, *next_step(job, assessment)]


def tally(run: Run) -> str:
    counts = Counter(each.label for each in sorted(run.done.values(), key=_in_order))
    parts = [f"{count} {label}" for label, count in counts.items()]
    if run.faults:
        parts.append(f"{len(run.faults)} stopped by a fault of the set-up")
    if run.interrupted:
        parts.append(f"interrupted after {len(run.done)} of {len(run.jobs)}")
    return ", ".join(parts)


def _in_order(assessment: Assessment) -> int:
    return list(Status).index(assessment.status)


def fault_lines(faults: Iterable[JobFault]) -> list[str]:
    """One fault often stops many jobs; it is told once."""
    counts = Counter(fault.message for fault in faults)
    return [f"error: {text}" + (f" ({n} jobs)" if n > 1 else "") for text, n in counts.items()]


def command_for(job: Job, command: str, *options: str) -> str:
    """The iree-regress command for this job's repro, target and flags."""
    targets = [] if job.repro.plain else [job.target]
    return command_line(command, job.path, targets=targets, flags=job.flags, options=options)


def next_step(job: Job, assessment: Assessment) -> list[str]:
    iree = ("--iree", job.toolchain.spec)
    record = command_for(job, "history", *iree, "--record")
    match assessment.status:
        case Status.REGRESSED:
            spec = job.toolchain.spec
            like = () if assessment.result.reproduced else ("--like", spec)
            return [f"find the change: {command_for(job, 'bisect', '--new', spec, *like)}"]
        case Status.FIXED if not assessment.expected:
            return ["next: remove its XFAIL line"]
        case Status.FIXED if not assessment.result.recordable:
            return [f"once a release has the fix: {command_for(job, 'history', '--record')}"]
        case Status.FIXED:
            return [f"record the fix: {record}"]
        case Status.CHANGED if job.repro.corpus:
            return [f"if the new failure is understood, record it: {record}"]
        case Status.STALE:
            return ["next: update its spelling (the old one can stay as an INPUT(iree<X) variant)"]
    return []
