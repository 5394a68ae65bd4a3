"""From a run to the rows of its result file."""

from datetime import UTC, datetime

from iree_regress.records.results_file import Results
from iree_regress.records.rows import Row
from iree_regress.records.status import Assessment
from iree_regress.running.jobs import Job
from iree_regress.running.runner import Run
from iree_regress.running.wording import next_step


def row_of(job: Job, assessment: Assessment) -> Row:
    toolchain, published = job.toolchain, job.toolchain.version.published
    return Row(
        assessment.result,
        assessment.status,
        assessment.reason,
        str(job.path),
        job.repro.content_digest[:16],
        toolchain.version.name if toolchain.identity and published else toolchain.spec,
        tuple(next_step(job, assessment)),
        unrecorded=assessment.unrecorded,
    )


def results_of(run: Run) -> Results:
    rows = tuple(row_of(job, assessment) for job, assessment in run.assessed)
    today = datetime.now(UTC).date().isoformat()
    return Results(rows, tuple(run.faults), run.interrupted, date=today)
