"""Options that mean the same in every command."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from iree_regress.commands.output_files import why_not_writable
from iree_regress.system.files import is_stream

Command = TypeVar("Command", bound=Callable[..., Any])


def _writable(ctx: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if not path:
        return None
    flag = option.opts[0]
    if reason := why_not_writable(path, flag):
        raise click.BadParameter(f"cannot write {path}: {reason}")
    other = ctx.meta.setdefault(f"output {os.path.realpath(path)}", flag)
    if other != flag and not is_stream(path):
        raise click.BadParameter(f"{other} writes {path} too")
    return path


def output_file(flag: str, name: str, help: str) -> Callable[[Command], Command]:
    kind = click.Path(dir_okay=False, readable=False, writable=True, path_type=Path)
    return click.option(flag, name, type=kind, callback=_writable, metavar="FILE", help=help)


paths = click.argument("paths", nargs=-1, type=click.Path(), metavar="[PATH]...")
target = click.option(
    "--target",
    "targets",
    multiple=True,
    metavar="FAMILY[:CHIP]",
    help="A target; may repeat. Default: cpu and rocm.",
)
iree = click.option(
    "--iree",
    multiple=True,
    metavar="TOOLCHAIN",
    help="installed, latest, nightly, a version, A..B, all, or a folder; may repeat.",
)
flag = click.option(
    "--flag", "flags", multiple=True, metavar="FLAG", help="An extra compiler flag; may repeat."
)
device = click.option(
    "--device",
    "devices",
    multiple=True,
    metavar="URI",
    help="Such as hip://0, emulator or none; may repeat. Default: every GPU of the target's "
    "chip, and for an MI300 that is not there, the emulator.",
)
require_run = click.option(
    "--require-run",
    "required",
    multiple=True,
    metavar="FAMILY[:CHIP]",
    help="Exit 2 if there is no device for this target; may repeat.",
)
commit = click.option(
    "--commit",
    default="",
    metavar="SHA",
    help="The commit to record a source build under. Default: found from the build.",
)
keyword = click.option(
    "-k", "keyword", default="", metavar="WORDS", help="Only repros whose ID matches, as in pytest."
)
workers = click.option(
    "-j", "--jobs", "workers", type=click.IntRange(1), help="Jobs at once. Default: one a core."
)
no_cache = click.option("--no-cache", is_flag=True, help="Take no result from the cache.")
json_file = output_file("--json", "json_file", "Write the results as JSON.")
junit_file = output_file("--junit", "junit_file", "Write the results as JUnit XML.")
baseline = click.option(
    "--baseline",
    "baselines",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    metavar="FILE",
    help="An earlier run's results, or a folder of them; may repeat.",
)


packages = click.option(
    "--packages",
    "pins",
    multiple=True,
    metavar="PINS",
    callback=lambda _, __, given: tuple(",".join(given).replace(",", " ").split()),
    help="Export a PyTorch model with these, such as iree-turbine==3.9.0.",
)
