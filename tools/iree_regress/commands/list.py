"""iree-regress list"""

import sys
from pathlib import Path

import click

from iree_regress.commands import FAULT, options
from iree_regress.commands.terminal import say
from iree_regress.records.census import RecordedRepro
from iree_regress.records.record import load_record
from iree_regress.reporting.catalogue import catalogue, listing, to_json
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
    listed = [RecordedRepro(repro, load_record(repro)) for repro in repros]
    say("\n".join(listing(listed)))
    if json_file:
        write_json(json_file, to_json(listed))
    if markdown_file:
        write_atomically(markdown_file, catalogue(listed, markdown_file.absolute().parent))
    for fault in faults.values():
        say(f"error: {fault}", err=True)
    sys.exit(FAULT if faults else 0)
