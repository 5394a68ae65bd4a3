"""iree-regress list"""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from iree_regress.commands import FAULT, options
from iree_regress.commands.terminal import say
from iree_regress.records.census import Standing, take_census
from iree_regress.records.proof import fails_on, passes_on
from iree_regress.records.ranges import version_ranges
from iree_regress.records.record import load_record
from iree_regress.reporting.catalogue import catalogue
from iree_regress.repro.corpus import find_repros, load_all
from iree_regress.system.files import write_atomically
from iree_regress.system.formats import write_json


@click.command("list")
@options.paths
@options.json_file
@options.output_file("--markdown", "markdown_file", "Write a catalogue of the bugs.")
def command(paths: tuple[str, ...], json_file: Path | None, markdown_file: Path | None) -> None:
    """List the repros and what their records prove."""
    repros, faults = load_all(find_repros(paths))
    standings = [Standing(repro, load_record(repro)) for repro in repros]
    width = max((len(repro.id) for repro in repros), default=0)
    for standing in standings:
        releases = version_ranges(fails_on(standing.record))
        say(f"{standing.repro.id:<{width}}  {standing.proof:<10} {releases}".rstrip())
    census = take_census(standings)
    say("\n".join(["", *census.lines()]))
    if json_file:
        rows = list(map(_to_json, standings))
        write_json(json_file, {"format": 1, "repros": rows, "counts": asdict(census)})
    if markdown_file:
        write_atomically(markdown_file, catalogue(standings, markdown_file.absolute().parent))
    for fault in faults.values():
        say(f"error: {fault}", err=True)
    sys.exit(FAULT if faults else 0)


def _to_json(standing: Standing) -> dict[str, object]:
    repro = standing.repro
    return {
        "repro": repro.id,
        "path": str(repro.path),
        "summary": repro.summary,
        "issues": repro.issues,
        "tags": repro.tags,
        "numeric": bool(repro.references),
        "proof": standing.proof,
        "fails_on": list(map(str, fails_on(standing.record))),
        "passes_on": list(map(str, passes_on(standing.record))),
    }
