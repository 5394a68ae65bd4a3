"""What several commands print alike."""

import os
import sys

import click

from iree_regress.commands import FAULT, INTERRUPTED
from iree_regress.running.runner import Run
from iree_regress.running.wording import fault_lines


def say(text: str = "", *, err: bool = False) -> None:
    # Named here and now, since a progress bar replaces the streams while it shows.
    click.echo(text, file=sys.stderr if err else sys.stdout)


def paint(text: str, colour: str) -> str:
    return text if os.environ.get("NO_COLOR") else click.style(text, fg=colour)


def exit_code(run: Run, otherwise: int) -> int:
    """Tells the faults too. A run that did not finish is never green."""
    for line in fault_lines(run.faults):
        say(line, err=True)
    return INTERRUPTED if run.interrupted else FAULT if run.faults else otherwise
