"""One exported issue for each finding of a run."""

import re
from collections.abc import Mapping
from pathlib import Path

from iree_regress.evaluation.plan import make_plan
from iree_regress.evaluation.session import Session
from iree_regress.exporting.issue import export_issue
from iree_regress.exporting.subject import Subject
from iree_regress.records.rows import Row
from iree_regress.records.status import entries_for
from iree_regress.running.jobs import Job
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of
from iree_regress.system.progress import notice


def export_findings(rows: Mapping[Job, Row], folder: Path, session: Session) -> None:
    """From the folders that the run kept. One that cannot be exported stays a finding as it is."""
    for job, row in rows.items():
        result = row.result
        if not (row.status.fails_the_run and result.outcome.is_failure and result.kept):
            continue
        plan = make_plan(job.repro, job.target, job.toolchain, job.flags, session)
        entries = entries_for(job.record, result.requested, result.flags)[0]
        try:
            export_issue([Subject(plan, result, entries)], folder / _name(row), row.boundary)
        except (Fault, OSError) as fault:
            notice(f"warning: no issue for {result.repro} [{row.setting}]: {fault}")


def _name(row: Row) -> str:
    """GitHub's artifacts take no colon, and a build's name and a flag may hold a path."""
    result = row.result
    parts = [result.repro, result.requested, result.iree.partition(":")[0]]
    if result.flags or ":" in result.iree:
        parts.append(digest_of(result.flags, result.iree)[:6])
    return re.sub(r"[^\w.-]+", "-", "-".join(parts))
