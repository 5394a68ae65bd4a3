"""iree-regress probe"""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from iree_regress.bisecting.probe import Query, probe
from iree_regress.bisecting.verdict import Verdict
from iree_regress.commands import options
from iree_regress.commands.terminal import say
from iree_regress.repro.corpus import load_repro
from iree_regress.system.formats import write_json
from iree_regress.toolchain.selection import select_toolchain

SKIP = 125  # git's code for a commit that cannot be tested


@click.command("probe")
@click.argument("path", type=click.Path())
@options.target
@click.option(
    "--iree",
    multiple=True,
    metavar="TOOLCHAIN",
    help="The build folder, or any other one toolchain. Default: installed.",
)
@options.flag
@options.device
@options.require_run
@click.option(
    "--find-fix", is_flag=True, help="Swap 0 and 1, to look for the commit that fixed it."
)
@click.option("--like", metavar="TOOLCHAIN", help="Bad is the failure that this toolchain shows.")
@options.no_cache
@options.json_file
def command(
    path: str, iree: tuple[str, ...], find_fix: bool, json_file: Path | None, **query: Any
) -> None:
    """Give one verdict, for `git bisect run`.

    Exit 0: every target passes. 1: the repro's own bug shows on a target. 125: untestable, as with
    any other failure. 128: wrong use or a fault of the set-up, which stops git.
    """
    if len(iree) > 1:
        raise click.UsageError("a probe is of one toolchain: give --iree once")
    repro = load_repro(path)
    probed = probe(repro, select_toolchain(iree[0] if iree else "installed"), Query(**query))
    verdict = probed.verdict
    code = SKIP if verdict is Verdict.UNTESTABLE else int((verdict is Verdict.BAD) != find_fix)
    if json_file:
        write_json(json_file, probed.to_json())
    # A closed pipe would leave by exit 1, which blames the commit.
    with suppress(BrokenPipeError):
        say("\n".join([*probed.lines, f"{verdict} (exit {code})"]))
    sys.exit(code)
