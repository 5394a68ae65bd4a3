"""What several commands print alike."""

import os
import re
import sys

import click

from iree_regress.commands import FAULT, INTERRUPTED
from iree_regress.running.runner import Run
from iree_regress.running.wording import fault_lines
from iree_regress.system.progress import write_line
from iree_regress.system.safe_text import printable

# Colours travel as marks that no foreign text can guess, and become escapes once it is made safe.
_MARK = os.urandom(8).hex()
_COLOUR = re.compile(rf"<{_MARK} (\w+)>")


def say(text: str = "", *, err: bool = False) -> None:
    """Every line that a command prints goes through here."""
    # Named here and now, since a progress bar replaces the streams while it shows.
    stream = sys.stderr if err else sys.stdout
    coloured = stream and stream.isatty() and not os.environ.get("NO_COLOR")
    if coloured:
        text = _COLOUR.sub(lambda mark: click.style("", fg=mark[1], reset=False), printable(text))
    else:
        text = printable(_COLOUR.sub("", text))
    write_line(text, stream)


def paint(text: str, colour: str) -> str:
    """For `say` alone."""
    return f"<{_MARK} {colour}>{text}<{_MARK} reset>"


def exit_code(run: Run, otherwise: int) -> int:
    """Prints the faults too. A run that did not finish is never green."""
    for line in fault_lines(run.faults):
        say(line, err=True)
    return INTERRUPTED if run.interrupted else FAULT if run.faults else otherwise
