"""Bisecting a run's findings within a time budget."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from iree_regress.bisecting.clone import Repository
from iree_regress.bisecting.findings import Bisection
from iree_regress.evaluation.evaluate import evaluate
from iree_regress.evaluation.session import Session
from iree_regress.records.baseline import Baseline
from iree_regress.records.rows import Boundary, Row
from iree_regress.records.status import Assessment, Status
from iree_regress.running.jobs import Job
from iree_regress.running.runner import Run
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version

_BISECTED = (Status.REGRESSED, Status.CHANGED, Status.FIXED)
_SUSPECTS = 3


def triage(
    run: Run,
    rows: Mapping[Job, Row],
    baseline: Baseline,
    session: Session,
    seconds: float,
    repository: Repository | None = None,
) -> Iterator[tuple[Job, Row]]:
    """Each finding that still lacks a settled boundary, with what the search gave."""
    deadline = time.monotonic() + seconds
    for job in by_urgency(rows, baseline):
        row, assessment = rows[job], run.done[job]
        old = last_as_expected(row, baseline)
        if not old:
            boundary = Boundary(notes=(_why_no_start(row, assessment),))
        elif time.monotonic() >= deadline:
            boundary = Boundary(notes=(f"not bisected: the {seconds:g} s for triage were spent",))
        else:
            notice(f"Bisecting {job} from {old}")
            boundary = _search(job, row, Toolchain.release(old), session, deadline, repository)
        # A search that found nothing tonight must not displace a wide range from before.
        yield job, row if row.boundary and not boundary.before else replace(row, boundary=boundary)


def by_urgency(rows: Mapping[Job, Row], baseline: Baseline) -> list[Job]:
    """Regressions before fixes, new before old, and one of each cause before a second of any."""
    seen: Counter[object] = Counter()
    ranks = {}
    for job, row in rows.items():
        if row.status in _BISECTED and not (row.boundary and row.boundary.settled):
            ranks[job] = (_BISECTED.index(row.status), not baseline.is_new(row), seen[row.cause])
            seen[row.cause] += 1
    return sorted(ranks, key=ranks.__getitem__)


def last_as_expected(row: Row, baseline: Baseline) -> Version | None:
    """The newest toolchain before this one that the record or the baseline shows without it."""
    if row.status is Status.REGRESSED:
        return Version.of(row.passed_on) if row.passed_on else None
    candidates = [Version.of(row.recorded_on)]
    earlier = baseline.counterpart(row)
    if earlier and earlier.status is Status.KNOWN and earlier.digest == row.digest:
        candidates.append(Version.of(earlier.result.iree))
    tonight = Version.of(row.result.iree)
    return max((v for v in candidates if v.published and v < tonight), default=None)


def _why_no_start(row: Row, assessment: Assessment) -> str:
    entry, result = assessment.expected, row.result
    if row.first_execution:
        return "not bisected: it had not been executed in this way before"
    if not entry or entry.version != Version.of(result.iree):
        return "not bisected: no record or baseline shows an older toolchain without this"
    if entry.variant != (result.requested, result.flags):
        return f"not bisected: only {' '.join([entry.target, *entry.flags])} has a record"
    return (
        "not bisected: the record is of this very version, so the repro or the machine changed, "
        "or the result varies"
    )


def _search(
    job: Job,
    row: Row,
    old: Toolchain,
    session: Session,
    deadline: float,
    repository: Repository | None,
) -> Boundary:
    from iree_regress.bisecting.stages import find_boundary

    try:
        failure, known = row.result, None
        if row.status is not Status.REGRESSED:
            recorded = evaluate(job.repro, job.target, old, job.flags, session)
            changed = row.status is Status.CHANGED
            failure, known = (failure, recorded) if changed else (recorded, None)
        bisection = find_boundary(
            job.repro,
            job.target,
            old,
            job.toolchain,
            flags=job.flags,
            session=session,
            seconds=max(deadline - time.monotonic(), 0),
            like=failure if failure.outcome.is_failure else None,
            known=known,
            repository=repository,
        )
    except (Fault, OSError) as fault:
        return Boundary(notes=(f"not bisected: {fault}",))
    if bisection.flaky:
        return Boundary(notes=("flaky: the verdict varies between runs on one toolchain",))
    if not bisection.changes:
        return Boundary(notes=(_why_no_change(bisection), *bisection.notes))
    change = bisection.changes[-1]
    return Boundary(
        change.before.name,
        change.after.name,
        change.culprit,
        change.compare_url,
        tuple(point.name for point in change.untestable),
        (*change.notes, *bisection.notes),
        settled=time.monotonic() < deadline,
        suspects=change.suspects[:_SUSPECTS],
    )


def _why_no_change(bisection: Bisection) -> str:
    """Most often the older end no longer does what its record says, on this chip or machine."""
    [(target, points)] = bisection.probed.items()
    ends = " and ".join(f"{p.name} is {p.verdict} ({p.reason})" for p in (points[0], points[-1]))
    return f"no change found: on {target} and this machine, {ends}"
