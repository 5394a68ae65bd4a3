"""iree-regress report"""

import sys
from dataclasses import replace
from pathlib import Path

import click

from iree_regress.commands import FAULT, FINDING, options
from iree_regress.commands.terminal import paint, say
from iree_regress.records.baseline import read_baseline_files
from iree_regress.records.results_file import read_results, result_files
from iree_regress.reporting.junit import junit
from iree_regress.reporting.report import Report
from iree_regress.reporting.summary import markdown
from iree_regress.system.faults import Fault
from iree_regress.system.files import write_atomically
from iree_regress.system.formats import write_json
from iree_regress.system.safe_text import one_line


@click.command("report")
@click.argument(
    "files",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
    metavar="FILE...",
)
@options.output_file("--html", "html_file", "Write one self-contained page.")
@options.output_file("--markdown", "markdown_file", "Write a job summary.")
@options.baseline
@options.output_file("--save-baseline", "next_baseline", "Write the next run's baseline.")
@options.json_file
@options.junit_file
@click.option(
    "--corpus",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Whose records the page shows. Default: the one that was run, else the one here.",
)
def command(
    files: tuple[Path, ...],
    html_file: Path | None,
    markdown_file: Path | None,
    baselines: tuple[Path, ...],
    next_baseline: Path | None,
    json_file: Path | None,
    junit_file: Path | None,
    corpus: Path | None,
) -> None:
    """Merge result files, and say what broke, since when, and what to do.

    FILE is from `run --json`, or a folder of such files. The exit code is that of the whole run:
    1 for a finding, 2 for a fault of the set-up, such as a missing shard.
    """
    if corpus and not (corpus / "repros").is_dir():
        raise Fault(f"--corpus {corpus}: there is no repros/ folder in it")
    report = Report.of(list(map(read_results, result_files(files))), read_baseline_files(baselines))
    if markdown_file:
        write_atomically(markdown_file, markdown(report))
    if html_file:
        from iree_regress.reporting.page import page

        write_atomically(html_file, page(report, corpus))
    if junit_file:
        write_atomically(junit_file, junit(replace(report.run, faults=tuple(report.faults))))
    if json_file:
        write_json(json_file, report.run.to_json())
    if next_baseline:
        write_json(next_baseline, report.next_baseline().to_json())
    _show(report)
    sys.exit(FAULT if report.faults else FINDING if report.has_findings else 0)


def _show(report: Report) -> None:
    for cause in (*report.new, *report.continuing):
        for row in cause.rows:
            boundary = f" {row.boundary}" if row.boundary else ""
            say(one_line(f"{row.label:<9} {row.result.repro} [{row.place}]{boundary}"))
    for departure in report.run.departures:
        say(one_line(f"golden    {departure.repro}: {departure.message}"))
    for growth in report.growth:
        row = growth.row
        say(one_line(f"grew      {row.result.repro} [{row.place}] {growth.metric} {growth}"))
    for line in report.fault_messages:
        say(one_line(f"error: {line}"), err=True)
    say(f"{paint(report.headline, 'red' if report.is_red else 'green')}. {report.tally}")
