"""iree-regress lint"""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click

from iree_regress.commands import FINDING, options
from iree_regress.commands.terminal import say
from iree_regress.evaluation.session import Session
from iree_regress.linting.corpus import Problem
from iree_regress.linting.lint import lint
from iree_regress.linting.mutation import mutate
from iree_regress.linting.other_programs import OtherPrograms
from iree_regress.records.recording import record_mutation
from iree_regress.repro.corpus import find_repros, load_all
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.system.formats import write_json
from iree_regress.system.parallel import default_workers, in_parallel
from iree_regress.system.progress import progress
from iree_regress.system.suggestions import shown_path
from iree_regress.toolchain.selection import select_toolchain


@click.command("lint")
@options.paths
@click.option("--mutate", "mutating", is_flag=True, help="Also show that each check can fail.")
@click.option(
    "--record", is_flag=True, help="With --mutate: note in golden/ whose CHECK lines can fail."
)
@click.option("--iree", default="installed", metavar="TOOLCHAIN", help="The one for --mutate.")
@options.workers
@options.no_cache
@options.json_file
def command(
    paths: tuple[str, ...],
    mutating: bool,
    record: bool,
    iree: str,
    workers: int | None,
    no_cache: bool,
    json_file: Path | None,
) -> None:
    """Check that the corpus is well formed and its records are current."""
    if record and not mutating:
        raise click.UsageError("--record goes with --mutate")
    locations = find_repros(paths)
    if not locations:
        raise Fault("nothing to lint: there is no repro there")
    repros, faults = load_all(locations)
    problems = lint(repros, whole=not any(Path(p).is_file() for p in paths), use_cache=not no_cache)
    if mutating:
        problems += _mutate_all(repros, iree, workers or default_workers(), record=record)
    lines = [str(fault) for fault in faults.values()]
    lines += [f"{shown_path(path)}: {text}" for path, text in sorted(problems)]
    for line in lines:
        say(line)
    say(f"{len(locations)} repros, {len(lines)} problems")
    if json_file:
        write_json(json_file, {"format": 1, "problems": lines})
    sys.exit(FINDING if lines else 0)


def _mutate_all(
    repros: Sequence[Repro], iree: str, workers: int, *, record: bool
) -> Iterator[Problem]:
    toolchain = select_toolchain(iree)
    caught = failing = 0
    with (
        Session() as session,
        tempfile.TemporaryDirectory(prefix="iree-regress-") as folder,
        progress("Mutating", len(repros)) as step,
        in_parallel(
            partial(mutate, others=OtherPrograms(toolchain, session, Path(folder))), repros, workers
        ) as scores,
    ):
        for repro, score in scores:
            yield from ((repro.path, complaint) for complaint in score.survived)
            caught += len(score.caught)
            failing += len(score.failing)
            if record:
                record_mutation(repro, score.filecheck_can_fail)
            step()
    say(f"{caught} checks objected to a mutation; {failing} already fail on {toolchain.version}")
