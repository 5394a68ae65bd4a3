"""All that `run` does, from planning its jobs to writing its result files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.bisecting.clone import open_repository
from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.nightly.issues import export_findings
from iree_regress.nightly.triage import triage
from iree_regress.records.baseline import Baseline, read_baseline_files
from iree_regress.records.results_file import JobFault, OutdatedValues, Results, Shard
from iree_regress.records.rows import Row
from iree_regress.records.status import Assessment
from iree_regress.reporting.junit import junit
from iree_regress.repro.repro import Repro
from iree_regress.running import live_torch
from iree_regress.running.jobs import Job, plan_jobs, resolve_lanes
from iree_regress.running.results import check_evaluated, results_of, row_of, today
from iree_regress.running.runner import Run, run_jobs
from iree_regress.running.shards import take_share
from iree_regress.running.suites import Suite, load_suite
from iree_regress.system.faults import Fault
from iree_regress.system.files import write_atomically
from iree_regress.system.formats import write_json
from iree_regress.system.parallel import default_workers


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """Those of the command line. None leaves the choice to the suite, or to the machine."""

    paths: Sequence[str] = ()
    suite_name: str | None = None
    targets: Sequence[str] = ()
    iree: Sequence[str] = ()
    flags: Sequence[str] = ()
    devices: Sequence[str] = ()
    required: Sequence[str] = ()
    keyword: str = ""
    workers: int | None = None
    no_cache: bool = False
    json_file: Path | None = None
    junit_file: Path | None = None
    shard: Shard | None = None
    triage_seconds: float | None = None
    repo: Path | None = None
    baselines: Sequence[Path] = ()
    live_torch: bool | None = None
    issues_folder: Path | None = None
    verbose: bool = False


@dataclass(frozen=True)
class FinishedRun:
    run: Run
    results: Results
    jobs_in_all_shards: int
    explains_known: bool


def perform_run(options: RunOptions, on_row: Callable[[Row], None] = lambda _: None) -> FinishedRun:
    """Whatever stops it, the result files that it leaves are never those of an earlier run."""
    try:
        baseline_files = read_baseline_files(options.baselines)
        _mark_as_interrupted(options)
        repository = open_repository(options.repo) if options.repo else None
        suite = load_suite(options.suite_name) if options.suite_name else Suite()
        chosen = options.paths, options.targets, options.iree, options.flags
        lanes = resolve_lanes(suite, [lane.overridden(*chosen) for lane in suite.lanes])
        whole, faults = plan_jobs(lanes, options.keyword)
        if not whole and not faults:
            raise Fault("nothing to evaluate: no repro fits these paths, words, tags and targets")
        devices = DeviceChoice.parse(options.devices, options.required, (j.target for j in whole))
        devices = devices.requiring(suite.require_run)
    except Fault as fault:
        _write(Results(faults=(JobFault("", str(fault)),), date=today()), options)
        raise
    shard, share = take_share(options.shard, whole) if options.shard else (None, whole)
    run = Run(share, faults)
    baseline = Baseline.of(baseline_files, today(), (job.toolchain.version.name for job in whole))
    # Where the user asks for one repro, its known failure is what they came to see.
    verbose = options.verbose or len({job.path for job in whole}) == 1
    rows: dict[Job, Row] = {}

    def take(job: Job, assessment: Assessment) -> None:
        rows[job] = baseline.compared(row_of(job, assessment))
        on_row(rows[job])

    with_torch = suite.live_torch if options.live_torch is None else options.live_torch
    seconds = suite.triage_seconds if options.triage_seconds is None else options.triage_seconds
    departures: tuple[OutdatedValues, ...] = ()
    with Session(use_cache=not options.no_cache, keep_failures=True, devices=devices) as session:
        run_jobs(run, session, options.workers or default_workers(), take, keep_known=verbose)
        session.keep_failures = False
        rows = {job: rows[job] for job in share if job in rows}
        try:
            check_evaluated(run, options.targets, options.iree, whole)
            if with_torch and not run.interrupted:
                departures = _compare_with_torch(run, live_torch.repros_to_check(whole, share))
            if seconds and not run.interrupted:
                for job, row in triage(run, rows, baseline, session, seconds, repository):
                    rows[job] = row
        except KeyboardInterrupt:
            run.interrupted = True
    results = replace(results_of(run, list(rows.values())), departures=departures)
    results = _write(results, replace(options, shard=shard))
    if options.issues_folder and not run.interrupted:
        with Session(devices=devices) as session:
            export_findings(rows, options.issues_folder, session)
    return FinishedRun(run, results, len(whole), verbose)


def _compare_with_torch(run: Run, repros: Sequence[Repro]) -> tuple[OutdatedValues, ...]:
    try:
        return live_torch.find_departures(repros) if repros else ()
    except Fault as fault:
        run.faults.append(JobFault("", f"golden/ was not compared with torch: {fault}"))
        return ()


def _mark_as_interrupted(options: RunOptions) -> None:
    """A run that is killed must not leave an earlier run's results to stand for its own."""
    json_file, junit_file = (
        file if file and file.is_file() and not file.is_symlink() else None
        for file in (options.json_file, options.junit_file)
    )
    _write(Results(interrupted=True), replace(options, json_file=json_file, junit_file=junit_file))


def _write(results: Results, options: RunOptions) -> Results:
    shards = (options.shard,) if options.shard else ()
    results = replace(results, suite=Path(options.suite_name or "").stem, shards=shards)
    if options.json_file:
        write_json(options.json_file, results.to_json())
    if options.junit_file:
        write_atomically(options.junit_file, junit(results))
    return results
