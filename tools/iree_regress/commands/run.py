"""iree-regress run"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import click

from iree_regress.commands import FINDING, options
from iree_regress.commands.terminal import exit_code, paint, say
from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.nightly.follow_up import follow_up
from iree_regress.records.baseline import Baseline
from iree_regress.records.results_file import JobFault, Results, Shard
from iree_regress.records.status import Assessment, Status
from iree_regress.reporting.junit import junit
from iree_regress.running import live_torch, wording
from iree_regress.running.jobs import Job, plan_jobs, resolve_lanes
from iree_regress.running.results import results_of
from iree_regress.running.runner import Run, run_jobs
from iree_regress.running.shards import take_share
from iree_regress.running.suites import Suite, load_suite
from iree_regress.system.faults import Fault
from iree_regress.system.files import write_atomically
from iree_regress.system.formats import write_json
from iree_regress.system.parallel import default_workers

_COLOURS = {Status.OK: "green", Status.KNOWN: "yellow", Status.SKIPPED: "cyan"}


@click.command("run")
@options.paths
@click.option("--suite", "suite_name", metavar="NAME", help="A suite in suites/, or its file.")
@options.target
@options.iree
@options.flag
@options.device
@options.require_run
@options.keyword
@options.workers
@options.no_cache
@options.json_file
@options.junit_file
@click.option("--shard", type=Shard.parse, metavar="K/N", help="Only the Kth of N balanced parts.")
@click.option(
    "--triage",
    "triage_seconds",
    type=click.IntRange(0),
    metavar="SECONDS",
    help="Bisect the findings for this long. Default: the suite's, else 0.",
)
@options.baseline
@click.option(
    "--live-torch/--no-live-torch",
    "check_goldens",
    default=None,
    help="Also hold the values in golden/ against torch. Default: the suite's, else no.",
)
@click.option("-v", "--verbose", is_flag=True, help="Explain known failures too.")
def command(
    paths: tuple[str, ...],
    suite_name: str | None,
    targets: tuple[str, ...],
    iree: tuple[str, ...],
    flags: tuple[str, ...],
    devices: tuple[str, ...],
    required: tuple[str, ...],
    keyword: str,
    workers: int | None,
    no_cache: bool,
    json_file: Path | None,
    junit_file: Path | None,
    shard: Shard | None,
    triage_seconds: int | None,
    baselines: tuple[Path, ...],
    check_goldens: bool | None,
    verbose: bool,
) -> None:
    """Run repros, and hold each outcome against its record.

    PATH is a file, a folder or a repro's ID. Default: the whole corpus, on the installed IREE.
    """
    started = time.monotonic()
    outputs = json_file, junit_file
    try:
        baseline = Baseline.read(baselines)
        # A run that is killed must not leave an earlier run's results to stand for its own.
        earlier = [f if f and f.is_file() and not f.is_symlink() else None for f in outputs]
        _write(Results(interrupted=True), suite_name, shard, *earlier)
        suite = load_suite(suite_name) if suite_name else Suite()
        lanes = [lane.overridden(paths, targets, iree, flags) for lane in suite.lanes]
        whole, faults = plan_jobs(resolve_lanes(suite, lanes), keyword)
        if not whole and not faults:
            raise Fault("nothing to evaluate: no repro fits these paths, words, tags and targets")
        choice = DeviceChoice.parse(devices, required, (job.target for job in whole))
        choice = choice.requiring(suite.require_run)
    except Fault as fault:
        # The report has to learn of it.
        stopped = results_of(Run([], [JobFault("", str(fault))]))
        _write(stopped, suite_name, shard, *outputs)
        raise
    shard, share = take_share(shard, whole) if shard else (None, whole)
    run = Run(share, faults)
    check_goldens = suite.live_torch if check_goldens is None else check_goldens
    to_check = live_torch.repros_to_check(whole, share) if check_goldens else []
    budget = suite.triage_seconds if triage_seconds is None else triage_seconds
    # Where the user asks for one repro, its known failure is what they came to see.
    verbose |= len({job.path for job in whole}) == 1
    with Session(use_cache=not no_cache, keep_failures=True, devices=choice) as session:
        run_jobs(run, session, workers or default_workers(), _show_line, keep_known=verbose)
        session.keep_failures = False
        results = follow_up(run, session, baseline, to_check, budget)
    _write(results, suite_name, shard, *outputs)
    _show_details(run, results, verbose)
    tally = wording.tally(run) or "no job"
    part = f" (shard {shard}: {len(share)} of {len(whole)} jobs)" if shard else ""
    say(f"\n{tally} in {time.monotonic() - started:.1f} s{part}")
    sys.exit(exit_code(run, FINDING if results.findings or results.departures else 0))


def _write(
    results: Results,
    suite_name: str | None,
    shard: Shard | None,
    json_file: Path | None,
    junit_file: Path | None,
) -> None:
    results = replace(results, suite=Path(suite_name or "").stem, shards=(shard,) if shard else ())
    if json_file:
        write_json(json_file, results.to_json())
    if junit_file:
        write_atomically(junit_file, junit(results))


def _show_line(job: Job, assessment: Assessment) -> None:
    status = paint(f"{assessment.label:<9}", _COLOURS.get(assessment.status, "red"))
    say(f"{status} {wording.headline(assessment)}")


def _show_details(run: Run, results: Results, verbose: bool) -> None:
    for (job, assessment), row in zip(run.assessed, results.results, strict=True):
        if assessment.status.fails_the_run or (verbose and assessment.status is Status.KNOWN):
            say(f"\n{paint(wording.headline(assessment), _COLOURS.get(assessment.status, 'red'))}")
            for line in wording.details(job, assessment):
                say(f"  {line}")
            for line in row.boundary.lines if row.boundary else ():
                say(f"  triage: {line}")
    if results.departures:
        say()
        for departure in results.departures:
            say(paint(f"{departure.repro}: {departure.message}", "red"))
        say(live_torch.ADVICE)
