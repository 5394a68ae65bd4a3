"""Evaluating many jobs in parallel."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from iree_regress.evaluation.evaluate import evaluate
from iree_regress.evaluation.plan import make_plan
from iree_regress.evaluation.session import Session
from iree_regress.records.results_file import JobFault
from iree_regress.records.status import Assessment, assess
from iree_regress.reproducer.kept import needs_a_script, with_script
from iree_regress.running.jobs import Job
from iree_regress.system.faults import Fault, unexpected
from iree_regress.system.parallel import in_parallel
from iree_regress.system.progress import progress

_DEFAULT_COST = 1.0


@dataclass
class Run:
    """What is known so far, so that an interrupted run still has its results."""

    jobs: Sequence[Job]
    faults: list[JobFault] = field(default_factory=list)
    done: dict[Job, Assessment] = field(default_factory=dict)
    interrupted: bool = False

    @property
    def assessed(self) -> list[tuple[Job, Assessment]]:
        """In the order of the jobs."""
        return [(job, self.done[job]) for job in self.jobs if job in self.done]


def cost(job: Job) -> float:
    """The same on every machine, since it comes from the record."""
    return job.record.seconds or _DEFAULT_COST


def _size(job: Job) -> int:
    """All that tells a long lit test, which has no record, from a short one."""
    with suppress(OSError):
        return job.path.stat().st_size
    return 0


def perform(job: Job, session: Session, *, keep_known: bool = False) -> Assessment:
    """Evaluate one job and compare it with its record. Only a finding keeps its files."""
    arguments = (job.repro, job.target, job.toolchain, job.flags, session)
    assessment = assess(evaluate(*arguments), job.record)
    result = assessment.result
    wanted = assessment.status.fails_the_run or (keep_known and result.outcome.is_failure)
    if not wanted:
        if result.kept and not result.cached:
            shutil.rmtree(result.kept, ignore_errors=True)
        return replace(assessment, result=replace(result, kept=""))
    files_are_gone = result.commands and not (result.kept and Path(result.kept).is_dir())
    if session.keep_failures and result.cached and files_are_gone:
        assessment = assess(evaluate(*arguments, fresh=True), job.record)
    if session.keep_failures and needs_a_script(assessment.result):
        return replace(assessment, result=with_script(make_plan(*arguments), assessment.result))
    return assessment


def run_jobs(
    run: Run,
    session: Session,
    workers: int,
    on_result: Callable[[Job, Assessment], None] | None = None,
    *,
    keep_known: bool = False,
) -> None:
    """Fills `run`. A fault stops its own job only; Ctrl-C sets `interrupted`."""

    def attempt(job: Job) -> Assessment | Fault:
        try:
            return perform(job, session, keep_known=keep_known)
        except Fault as fault:
            return fault
        except Exception as error:  # It must not cost the other jobs their results.
            return unexpected(error)

    # A toolchain at a time, so that a sweep fits a small cache, and its long jobs first.
    order = sorted(run.jobs, key=lambda job: (job.toolchain.version, -cost(job), -_size(job)))
    run.interrupted = True
    with (
        suppress(KeyboardInterrupt),
        progress("Evaluating", len(order)) as step,
        in_parallel(attempt, order, workers) as finished,
    ):
        for job, answer in finished:
            if isinstance(answer, Fault):
                version = job.toolchain.version.name
                run.faults.append(JobFault(job.repro.id, str(answer), str(job.target), version))
            else:
                run.done[job] = answer
                if on_result:
                    on_result(job, answer)
            step()
        run.interrupted = False
