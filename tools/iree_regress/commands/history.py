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
from iree_regress.failures.failure import Outcome
from iree_regress.records.outdated import as_of, to_measure
from iree_regress.records.ranges import history_lines
from iree_regress.records.record import Entry, Record, in_order, load_record
from iree_regress.records.recording import Snapshot, record_results, take_snapshots
from iree_regress.records.results_file import JobFault
from iree_regress.records.verifying import departures_from_torch, difference_from_record
from iree_regress.reference.installed_torch import torch_version
from iree_regress.repro.digests import repro_digest
from iree_regress.repro.repro import Repro
from iree_regress.running.jobs import plan_jobs, resolve_lanes
from iree_regress.running.remeasuring import Remeasuring
from iree_regress.running.results import check_evaluated, results_of
from iree_regress.running.runner import Run, run_jobs
from iree_regress.running.suites import Lane, Suite
from iree_regress.running.wording import tally
from iree_regress.system.faults import Fault
from iree_regress.system.formats import write_json
from iree_regress.system.parallel import default_workers
from iree_regress.system.reads import Reads
from iree_regress.toolchain.build_commit import settle_commits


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
@options.commit
@click.option(
    "--outdated",
    is_flag=True,
    help="Only edited repros, on the newest release and both sides of each recorded change.",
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
    commit: str,
    outdated: bool,
    verify: bool,
) -> None:
    """Show, record or verify the outcome on each release (default: --iree all)."""
    if record and verify:
        raise click.UsageError("--record and --verify exclude each other")
    for name, given in (("--accept", accept), ("--commit", commit), ("--outdated", outdated)):
        if given and not record:
            raise click.UsageError(f"{name} goes with --record")
    if outdated and (targets or iree or flags or commit):
        raise click.UsageError("--outdated chooses the releases and the targets itself")
    if not (paths or keyword or outdated):
        raise click.UsageError("name a repro or a folder; `repros` is the whole corpus")
    lane = Lane(iree=() if outdated else ("all",)).overridden(paths, targets, iree, flags)
    remeasuring = Remeasuring() if outdated else None
    choose = remeasuring.first_jobs if remeasuring else None
    run = Run(*plan_jobs(resolve_lanes(Suite(), [lane]), keyword, choose))
    if not run.jobs and not run.faults and outdated:
        say("no record is outdated")
    elif not run.jobs and not run.faults:
        raise Fault("nothing to evaluate: no repro fits these paths, words and targets")
    choice = DeviceChoice.parse(devices, required, (job.target for job in run.jobs))
    repros = list({job.path: job.repro for job in run.jobs}.values())
    if record:
        settle_commits({job.toolchain for job in run.jobs}, commit)
    snapshots = take_snapshots(repros) if record else {}
    with Session(use_cache=not (no_cache or verify), devices=choice) as session:
        if remeasuring:
            remeasuring.run(run, session, workers or default_workers(), snapshots, accept=accept)
        else:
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
        elif record and len(jobs) == planned[repro.path] and not (outdated and run.interrupted):
            before = snapshots[repro.path]
            before = replace(before, reads=before.reads | session.reads.get(repro.path, Reads()))
            try:
                refused = _record(repro, results, before, accept)
                findings += refused or (_still_outdated(repro) if outdated else [])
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
    elif all(result.recorded_under and result.outcome is Outcome.UNSUPPORTED for result in results):
        say(f"{repro.id}: not recorded, since this build does not take it")
    elif not hidden:
        say(f"recorded in {repro.golden('.json')}")
    return [
        f"{_place(repro, result)}: not recorded: {result.outcome} would take the place of the "
        "newest pass, or of a FIX line's. If that regression is reported upstream, add --accept."
        for result in hidden
    ]


def _still_outdated(repro: Repro) -> list[str]:
    needed = to_measure(as_of(load_record(repro), repro_digest(repro)))
    if not (needed := [each for each in needed if repro.plain == (each[0][0] == "none")]):
        return []
    targets = ", ".join(dict.fromkeys(target for (target, _), _ in needed))
    return [
        f"{repro.id}: still outdated on {targets}, where this machine cannot run it as it was "
        "recorded. Use one that can, or add --accept to take a weaker result."
    ]


def _verify(repro: Repro, record: Record, results: Sequence[Result]) -> list[str]:
    differences = ((result, difference_from_record(result, record)) for result in results)
    return [f"{_place(repro, result)}: {text}" for result, text in differences if text]


def _verify_values(repros: Sequence[Repro]) -> list[str]:
    if not torch_version():
        say("torch is not installed, so stored values were not compared with it", err=True)
        return []
    return [f"{repro.id}: {text}" for repro, text in departures_from_torch(repros)]
