"""The command line. Each command is a module here with a `command`, imported when it is used."""

import importlib
import io
import math
import signal
import sys
import time
from contextlib import suppress
from typing import Any

import click

from iree_regress.system.faults import Fault, unexpected
from iree_regress.system.progress import discard_output, notice

FINDING, FAULT, INTERRUPTED = 1, 2, 130
# git bisect reads 2 as "bad", so `probe` must leave by this one instead.
PROBE_FAULT = 128
# `timeout` and impatient users signal twice, and the second must not cut the clean-up short.
_SECONDS_TO_CLEAN_UP = 10.0

COMMANDS = {
    "run": "Run repros, and compare each outcome with its record.",
    "history": "Show, record or verify the outcome on each release.",
    "probe": "Test one build as good or bad, for `git bisect run`.",
    "bisect": "Find the release, nightly and commit that broke or fixed a repro.",
    "explain": "Tell where a program fails, whether that is known, and a way around.",
    "add": "Turn an issue, a file or a model into a verified repro.",
    "reduce": "Find the smallest program that fails in the same way.",
    "hunt": "Find new bugs, by comparing generated programs with torch.",
    "export": "Write a repro as a bug report or a lit test for IREE.",
    "report": "Turn result files into HTML and Markdown.",
    "lint": "Check that the corpus is well formed and its records are current.",
    "list": "List the repros and the releases on which they fail.",
    "toolchains": "List, fetch or remove cached toolchains.",
    "doctor": "Check what this machine can compile and run.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        # Ahead of click, so that a probe whose import fails leaves by its own exit code too.
        ctx.invoked_subcommand = cmd_name
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            _complain("interrupted")
            ctx.exit(INTERRUPTED)
        except BrokenPipeError as error:
            if error.filename not in (None, "/dev/stdout"):
                _complain(f"error: {unexpected(error)}")
        except click.ClickException as error:
            error.show(shown := io.StringIO())
            _complain(shown.getvalue().rstrip())
        except Fault as fault:
            _complain(f"error: {fault}")
        except (click.exceptions.Exit, click.Abort):
            raise
        except Exception as error:  # It must not leave by exit 1, which blames IREE.
            _complain(f"error: {unexpected(error)}")
        ctx.exit(PROBE_FAULT if ctx.invoked_subcommand == "probe" else FAULT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="iree-regress", prog_name="iree-regress")
def cli() -> None:
    """A regression suite for the IREE compiler.

    The exit code is 0 if all is as expected, 1 if IREE does something unexpected, and 2 if the
    command was used wrongly or the machine kept it from working.
    """


def main() -> None:
    _stop_cleanly_on_signals()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        cli(prog_name="iree-regress")
    finally:
        _drop_unwritable_output()


def _complain(text: str) -> None:
    with suppress(OSError):  # The log may be on the disk that is full.
        notice(text)


def _stop_cleanly_on_signals() -> None:
    last = -math.inf

    def interrupt(*_: object) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_TO_CLEAN_UP:
            last = time.monotonic()
            raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, interrupt)


def _drop_unwritable_output() -> None:
    """Python would try it again on leaving, and put 120 in the place of our exit code."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            discard_output(stream)
