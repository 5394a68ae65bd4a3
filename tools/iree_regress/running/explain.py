"""A result in words: the cause, the command that shows it, and what to do next."""

import shlex
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from iree_regress.records.status import Assessment, Status
from iree_regress.running.jobs import Job, Trouble
from iree_regress.running.runner import Run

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
    if run.troubles:
        parts.append(f"{len(run.troubles)} stopped by a fault of the set-up")
    if run.interrupted:
        parts.append(f"interrupted after {len(run.done)} of {len(run.jobs)}")
    return ", ".join(parts)


def _in_order(assessment: Assessment) -> int:
    return list(Status).index(assessment.status)


def trouble_lines(troubles: Iterable[Trouble]) -> list[str]:
    """One fault often stops many jobs; it is told once."""
    counts = Counter(trouble.message for trouble in troubles)
    return [f"error: {text}" + (f" ({n} jobs)" if n > 1 else "") for text, n in counts.items()]


def shown_path(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def command_for(job: Job, command: str, *options: str) -> str:
    """The iree-regress command for this job's repro, target and flags."""
    target = [] if job.repro.plain else ["--target", str(job.target)]
    flags = [f"--flag={flag}" for flag in job.flags]
    return shlex.join(["iree-regress", command, shown_path(job.path), *target, *flags, *options])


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
