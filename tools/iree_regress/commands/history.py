"""iree-regress history"""

import itertools
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from iree_regress.commands import FINDING, options
from iree_regress.commands.terminal import exit_code, say
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.records.ranges import history_lines
from iree_regress.records.record import Entry, Record, in_order
from iree_regress.records.recording import Snapshot, record_results, take_snapshots
from iree_regress.records.results_file import JobFault
from iree_regress.records.verifying import departures_from_torch, difference_from_record
from iree_regress.reference.installed_torch import torch_version
from iree_regress.repro.repro import Repro
from iree_regress.running.jobs import plan_jobs, resolve_lanes
from iree_regress.running.results import check_evaluated, results_of
from iree_regress.running.runner import Run, run_jobs
from iree_regress.running.suites import Lane, Suite
from iree_regress.running.wording import tally
from iree_regress.system.faults import Fault
from iree_regress.system.formats import write_json
from iree_regress.system.parallel import default_workers
from iree_regress.system.reads import Reads


@click.command("history")
@options.paths
@options.target
@options.iree
@options.flag
@options.device
@options.require_run
@options.keyword
@options.workers
@options.no_cache
@options.json_file
@click.option("--record", is_flag=True, help="Write the results and torch's values to golden/.")
@click.option(
    "--accept", is_flag=True, help="Record even where the newest pass turns into a failure."
)
@click.option("--verify", is_flag=True, help="Compare golden/ with a fresh run and live torch.")
def command(
    paths: tuple[str, ...],
    targets: tuple[str, ...],
    iree: tuple[str, ...],
    flags: tuple[str, ...],
    devices: tuple[str, ...],
    required: tuple[str, ...],
    keyword: str,
    workers: int | None,
    no_cache: bool,
    json_file: Path | None,
    record: bool,
    accept: bool,
    verify: bool,
) -> None:
    """Show, record or verify the outcome on each release (default: --iree all)."""
    if record and verify:
        raise click.UsageError("--record and --verify exclude each other")
    if accept and not record:
        raise click.UsageError("--accept goes with --record")
    if not paths and not keyword:
        raise click.UsageError("name a repro or a folder; `repros` is the whole corpus")
    lane = Lane(iree=("all",)).overridden(paths, targets, iree, flags)
    run = Run(*plan_jobs(resolve_lanes(Suite(), [lane]), keyword))
    if not run.jobs and not run.faults:
        raise Fault("nothing to evaluate: no repro fits these paths, words and targets")
    choice = DeviceChoice.parse(devices, required, (job.target for job in run.jobs))
    repros = list({job.path: job.repro for job in run.jobs}.values())
    if record:
        for toolchain in {job.toolchain for job in run.jobs}:
            if not toolchain.version.published:
                raise Fault(
                    f"{toolchain.spec} is not a release or a nightly, so it is never recorded"
                )
    snapshots = take_snapshots(repros) if record else {}
    with Session(use_cache=not (no_cache or verify), devices=choice) as session:
        run_jobs(run, session, workers or default_workers())
    if verify:
        check_evaluated(run, targets, iree)
    if json_file:
        write_json(json_file, results_of(run).to_json())
    findings = []
    planned = Counter(job.path for job in run.jobs)
    for _, group in itertools.groupby(run.assessed, lambda pair: pair[0].path):
        jobs, assessments = zip(*group, strict=True)
        repro, results = jobs[0].repro, [assessment.result for assessment in assessments]
        _show(repro, results)
        if verify:
            findings += _verify(repro, jobs[0].record, results)
        elif record and len(jobs) == planned[repro.path]:
            before = snapshots[repro.path]
            before = replace(before, reads=before.reads | session.reads.get(repro.path, Reads()))
            try:
                findings += _record(repro, results, before, accept)
            except Fault as fault:  # The other repros are recorded all the same.
                run.faults.append(JobFault(repro.id, str(fault)))
        elif record:
            say(f"{repro.id}: not recorded, since some of its jobs did not finish")
    if verify and not run.interrupted:
        findings += _verify_values(repros)
    for finding in findings:
        say(finding)
    if run.interrupted:
        say(tally(run))
    elif verify and not findings and not run.faults:
        say(f"golden/ agrees with {len(run.done)} fresh results")
    sys.exit(exit_code(run, FINDING if findings else 0))


def _show(repro: Repro, results: Sequence[Result]) -> None:
    variants = Record(entries=in_order(list(map(Entry.of, results)))).variants()
    for (target, flags), entries in variants.items():
        say(" ".join([repro.id, "on", target, *flags]))
        for line in history_lines(entries):
            say(f"  {line}")


def _place(repro: Repro, result: Result) -> str:
    return f"{repro.id} [{result.target} {result.iree}]"


def _record(repro: Repro, results: Sequence[Result], before: Snapshot, accept: bool) -> list[str]:
    hidden = record_results(repro, results, before, accept=accept)
    if not any(result.recordable for result in results):
        say(f"{repro.id}: not recorded, since this machine can run none of its jobs")
    elif not hidden:
        say(f"recorded in {repro.golden('.json')}")
    return [
        f"{_place(repro, result)}: not recorded: {result.outcome} would take the place of the "
        "newest pass. If that regression is reported upstream, add --accept."
        for result in hidden
    ]


def _verify(repro: Repro, record: Record, results: Sequence[Result]) -> list[str]:
    differences = ((result, difference_from_record(result, record)) for result in results)
    return [f"{_place(repro, result)}: {text}" for result, text in differences if text]


def _verify_values(repros: Sequence[Repro]) -> list[str]:
    if not torch_version():
        say("torch is not installed, so stored values were not compared with it", err=True)
        return []
    return [f"{repro.id}: {text}" for repro, text in departures_from_torch(repros)]
