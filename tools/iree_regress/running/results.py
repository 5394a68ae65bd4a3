"""From a run to the rows of its result file, and whether they say anything."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from iree_regress.records.results_file import JobFault, Results
from iree_regress.records.rows import Row
from iree_regress.records.status import Assessment, Status, entries_for
from iree_regress.repro.fixes import Fix
from iree_regress.running.jobs import Job
from iree_regress.running.next_steps import with_next_steps
from iree_regress.running.runner import Run
from iree_regress.running.targets import why_lacking
from iree_regress.toolchain.build_commit import find_commit
from iree_regress.toolchain.releases import RELEASES
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.versions import Version

_SOME_PULL_REQUEST = "https://github.com/iree-org/iree/pull/NUMBER"


def row_of(job: Job, assessment: Assessment) -> Row:
    result, expected, toolchain = assessment.result, assessment.expected, job.toolchain
    is_published = toolchain.identity and toolchain.version.published
    has_entries = bool(entries_for(job.record, result.requested, result.flags)[0])
    is_compared = expected or assessment.fix
    regressed = assessment.status is Status.REGRESSED
    older = expected and expected.version < Version.of(result.iree)
    row = Row(
        result,
        assessment.status,
        assessment.reason,
        str(job.path),
        job.repro.content_digest[:16],
        toolchain.version.name if is_published else toolchain.spec,
        toolchain.spec,
        unrecorded=assessment.unrecorded,
        first_execution=result.outcome.needs_device and has_entries and not is_compared,
        recorded_on=expected.version.name if expected else "",
        passed_on=expected.version.name if expected and regressed and older else "",
        fix=str(assessment.fix or ""),
        issues=tuple(job.repro.issues) if assessment.status.fails_the_run else (),
    )
    is_of_build = assessment.status.fails_the_run and not toolchain.version.published
    return _of_build(row, job) if is_of_build else row


def _of_build(row: Row, job: Job) -> Row:
    found, record = find_commit(job.toolchain), job.record
    row = replace(row, commit=found.sha, why_no_commit=found.why_not)
    if row.status is not Status.FIXED:
        return row
    last = [entries[-1] for entries in record.variants().values()]
    last += record.current_builds().values()
    failing = {entry.target.partition(":")[0] for entry in last if entry.outcome.is_failure}
    known = (*RELEASES, record.newest_release)
    key = job.toolchain.version.release_key
    # Main keeps a release's number for some days after that release is cut.
    bad = {entry.version for entry in record.entries if entry.outcome.is_failure}
    without = (v for v in known if v.release_key < key or (v.release_key == key and v in bad))
    after = max(without, default=RELEASES[0])
    change = found.sha or next(iter(job.repro.issues), _SOME_PULL_REQUEST)
    return replace(row, fix=str(Fix(change, after)), failing_families=tuple(sorted(failing)))


def results_of(run: Run, rows: Sequence[Row] | None = None) -> Results:
    """`rows` take the place of the run's own, where a baseline or triage has added to them."""
    rows = [row_of(*pair) for pair in run.assessed] if rows is None else rows
    return Results(with_next_steps(rows), tuple(run.faults), run.interrupted, date=today())


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def all_skipped(rows: Sequence[Row]) -> str:
    """The complaint about results of which none says anything; empty if one does."""
    if not rows or any(row.evaluated for row in rows):
        return ""
    return f"nothing was evaluated: every job was skipped, the first because {rows[0].reason}"


def check_evaluated(
    run: Run, targets: Sequence[str], specs: Sequence[str], whole: Sequence[Job] | None = None
) -> None:
    """Adds a fault to a run that evaluated nothing, or nothing of a --target or an --iree that the
    user named and that cannot work. `whole` has the jobs of all shards, if `run` is of one."""
    if run.interrupted:
        return
    rows = {job: row_of(job, assessment) for job, assessment in run.assessed}
    whole = run.jobs if whole is None else whole
    if len(whole) == len(run.jobs) and not run.faults and (why := all_skipped([*rows.values()])):
        run.faults.append(JobFault("", why))
        return
    named = set(map(Target.parse, targets))
    groups: dict[str, list[Job]] = defaultdict(list)
    for job in whole:
        if job.target in named:
            groups[f"--target {job.target}"].append(job)
        # Not a range, whose older releases may well lack a target.
        if job.toolchain.spec in specs or (specs and job.toolchain.local):
            groups[f"--iree {job.toolchain.spec}"].append(job)
    for option, jobs in groups.items():
        own = [rows[job] for job in jobs if job in rows]
        if all_skipped(own):
            pairs = dict.fromkeys((job.target, job.toolchain) for job in jobs)
            if all(why_lacking(*pair) for pair in pairs):
                why = why_lacking(*next(iter(pairs)))
                run.faults.append(JobFault("", f"nothing was evaluated for {option}: {why}"))
