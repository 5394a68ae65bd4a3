"""iree-regress run"""

import sys
import time
from pathlib import Path
from typing import Any

import click

from iree_regress.commands import FINDING, options
from iree_regress.commands.terminal import exit_code, paint, say
from iree_regress.nightly.whole_run import FinishedRun, RunOptions, perform_run
from iree_regress.records.results_file import Shard
from iree_regress.records.rows import Row
from iree_regress.records.status import Status
from iree_regress.running import live_torch, wording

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
@click.option(
    "--export-issues",
    "issues_folder",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    metavar="DIR",
    help="Write a bug report for IREE for each failure that is a finding.",
)
@click.option("--shard", type=Shard.parse, metavar="K/N", help="Only the Kth of N balanced parts.")
@click.option(
    "--triage",
    "triage_seconds",
    type=click.IntRange(0),
    metavar="SECONDS",
    help="Bisect the findings for this long. Default: the suite's, else 0.",
)
@click.option(
    "--repo",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A clone of IREE, in which triage ranks the suspects of each finding.",
)
@options.baseline
@click.option(
    "--live-torch/--no-live-torch",
    default=None,
    help="Also compare the values in golden/ with torch. Default: the suite's, else no.",
)
@click.option("-v", "--verbose", is_flag=True, help="Explain known failures too.")
def command(**given: Any) -> None:
    """Run repros, and compare each outcome with its record.

    PATH is a file, a folder or a repro's ID. Default: the whole corpus, on the installed IREE.
    """
    started = time.monotonic()
    finished = perform_run(RunOptions(**given), _show_line)
    run, results = finished.run, finished.results
    _show_details(finished)
    share = f"{len(run.jobs)} of {finished.jobs_in_all_shards} jobs"
    part = "".join(f" (shard {shard}: {share})" for shard in results.shards)
    tally = wording.tally(run, results.results) or "no job"
    say(f"\n{tally} in {time.monotonic() - started:.1f} s{part}")
    sys.exit(exit_code(run, FINDING if results.findings or results.departures else 0))


def _painted(text: str, row: Row) -> str:
    return paint(text, _COLOURS.get(row.status, "red"))


def _show_line(row: Row) -> None:
    say(f"{_painted(f'{row.label:<9}', row)} {wording.headline(row)}")


def _show_details(finished: FinishedRun) -> None:
    for row in finished.results.results:
        if row.status.fails_the_run or (finished.explains_known and row.status is Status.KNOWN):
            say(f"\n{_painted(wording.headline(row), row)}")
            for line in wording.details(row):
                say(f"  {line}")
    if departures := finished.results.departures:
        say()
        for departure in departures:
            say(paint(f"{departure.repro}: {departure.message}", "red"))
        say(live_torch.ADVICE)
