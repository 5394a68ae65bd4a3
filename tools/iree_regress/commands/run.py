"""iree-regress run"""

import sys
import time
from pathlib import Path

import click

from iree_regress.commands import FINDING, options
from iree_regress.commands.terminal import exit_code, paint, say
from iree_regress.evaluation.session import Session
from iree_regress.faults import Fault
from iree_regress.records.status import Assessment, Status
from iree_regress.running import explain
from iree_regress.running.jobs import Job, plan_jobs, resolve_lanes
from iree_regress.running.results_file import run_to_json, write_json
from iree_regress.running.runner import Run, default_workers, run_jobs
from iree_regress.running.suites import Suite, load_suite

_COLOURS = {Status.OK: "green", Status.KNOWN: "yellow", Status.SKIPPED: "cyan"}


@click.command("run")
@options.paths
@click.option("--suite", "suite_name", metavar="NAME", help="A suite in suites/, or its file.")
@options.target
@options.iree
@options.flag
@options.keyword
@options.workers
@options.no_cache
@options.json_file
@click.option("-v", "--verbose", is_flag=True, help="Explain known failures too.")
def command(
    paths: tuple[str, ...],
    suite_name: str | None,
    targets: tuple[str, ...],
    iree: tuple[str, ...],
    flags: tuple[str, ...],
    keyword: str,
    workers: int | None,
    no_cache: bool,
    json_file: Path | None,
    verbose: bool,
) -> None:
    """Run repros, and hold each outcome against its record.

    PATH is a file, a folder or a repro's ID. Default: the whole corpus, on the installed IREE.
    """
    started = time.monotonic()
    suite = load_suite(suite_name) if suite_name else Suite()
    lanes = [lane.overridden(paths, targets, iree, flags) for lane in suite.lanes]
    run = Run(*plan_jobs(resolve_lanes(suite, lanes), keyword))
    if not run.jobs and not run.troubles:
        raise Fault("nothing to evaluate: no repro fits these paths, words, tags and targets")
    # Where the user asks for one repro, its known failure is what they came to see.
    verbose |= len({job.path for job in run.jobs}) == 1
    with Session(use_cache=not no_cache, keep_failures=True) as session:
        run_jobs(run, session, workers or default_workers(), _show_line, keep_known=verbose)
    if json_file:
        write_json(json_file, run_to_json(run))
    _show_details(run, verbose)
    say(f"\n{explain.tally(run)} in {time.monotonic() - started:.1f} s")
    findings = any(assessment.status.fails_the_run for assessment in run.done.values())
    sys.exit(exit_code(run, FINDING if findings else 0))


def _show_line(job: Job, assessment: Assessment) -> None:
    status = paint(f"{assessment.status:<9}", _COLOURS.get(assessment.status, "red"))
    say(f"{status} {explain.headline(assessment)}")


def _show_details(run: Run, verbose: bool) -> None:
    for job, assessment in run.assessed:
        if assessment.status.fails_the_run or (verbose and assessment.status is Status.KNOWN):
            say(f"\n{paint(explain.headline(assessment), _COLOURS.get(assessment.status, 'red'))}")
            for line in explain.details(job, assessment):
                say(f"  {line}")
