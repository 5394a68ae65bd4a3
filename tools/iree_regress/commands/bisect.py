"""iree-regress bisect"""

import math
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from iree_regress.bisecting import report
from iree_regress.bisecting.builds import Build
from iree_regress.bisecting.clone import Repository, open_repository
from iree_regress.bisecting.findings import Bisection
from iree_regress.bisecting.metric_stage import DEFAULT_FACTOR, Step
from iree_regress.bisecting.probe import Query
from iree_regress.bisecting.stages import Ends, Method, SearchStage, bisect
from iree_regress.commands import FINDING, options
from iree_regress.commands.terminal import say
from iree_regress.repro.corpus import load_repro
from iree_regress.repro.directives import METRICS
from iree_regress.system.files import write_atomically
from iree_regress.system.formats import write_json
from iree_regress.system.parallel import default_workers
from iree_regress.system.suggestions import command_line

_REPEATED = (
    *("old", "new", "iree", "targets", "flags", "devices", "required"),
    *("like", "stop_at", "repo", "build", "metric", "factor"),
)


@click.command("bisect")
@click.argument("path", type=click.Path())
@click.option("--old", metavar="END", help="The older end. Default: the oldest release.")
@click.option("--new", metavar="END", help="The newer end. Default: the newest release.")
@click.option(
    "--iree",
    multiple=True,
    metavar="TOOLCHAIN",
    help="The toolchains to sweep, in place of the ends. With --build: the folder it builds into.",
)
@options.target
@options.flag
@options.device
@options.require_run
@click.option("--like", metavar="TOOLCHAIN", help="Bad is the failure that this toolchain shows.")
@click.option("--quick", is_flag=True, help="A binary search for one change, not a sweep for all.")
@click.option(
    "--stop-at",
    type=click.Choice([stage.value for stage in SearchStage]),
    help="The last stage. Default: commit.",
)
@click.option(
    "--repo",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A clone of IREE. Without --build, the commits in each change are ranked as suspects.",
)
@click.option("--build", metavar="COMMAND", help="Builds one commit, from the top of its source.")
@click.option(
    "--metric",
    type=click.Choice(METRICS),
    help="Find where this figure stepped, and not where the verdict changed.",
)
@click.option(
    "--factor",
    type=float,
    help=f"With --metric: the least rise or fall that is a step. Default: {DEFAULT_FACTOR}.",
)
@options.workers
@options.no_cache
@options.json_file
@options.output_file("--markdown", "markdown_file", "Write the report to a file too.")
def command(
    path: str,
    old: str | None,
    new: str | None,
    iree: tuple[str, ...],
    quick: bool,
    stop_at: str | None,
    repo: Path | None,
    build: str | None,
    metric: str | None,
    factor: float | None,
    workers: int | None,
    json_file: Path | None,
    markdown_file: Path | None,
    **query: Any,
) -> None:
    """Find the release, nightly and commit where a verdict changes or a metric steps.

    An END is a version, installed, latest, nightly or a folder; with --build, also a git revision.
    Without --build, commits are searched through the packages of IREE's CI, which needs
    GITHUB_TOKEN or GH_TOKEN. Exit 0: the search finished. 1: the repro is flaky.
    """
    stage = SearchStage(stop_at or SearchStage.COMMIT)
    repository = open_repository(repo) if repo else None
    building = _building(repository, build, iree, stage)
    if iree and not building and (old or new):
        raise click.UsageError("--iree names the toolchains in place of --old and --new")
    ends = Ends(old, new, () if building else iree)
    workers = workers or default_workers()
    method = Method(
        quick=quick,
        workers=workers,
        last_stage=stage,
        build=building,
        repository=repository,
        step=_step(metric, factor, query["like"]),
    )
    bisection = Bisection(load_repro(path), _command_to_repeat(path, quick))
    try:
        bisect(bisection, Query(**query), ends, method)
    finally:
        if bisection.finished or bisection.changes:
            _publish(bisection, json_file, markdown_file)
    sys.exit(FINDING if bisection.flaky else 0)


def _building(
    repository: Repository | None, command: str | None, folders: Sequence[str], stage: SearchStage
) -> Build | None:
    if command is None:
        return None
    if not repository or not command:
        raise click.UsageError("--build needs a command, and --repo")
    if len(folders) > 1:
        raise click.UsageError("with --build, --iree names the one folder that it builds into")
    if stage is not SearchStage.COMMIT:
        raise click.UsageError(f"--stop-at {stage} leaves nothing for --build to do")
    return Build(repository, command, *folders)


def _step(metric: str | None, factor: float | None, like: str | None) -> Step | None:
    if not metric:
        if factor is not None:
            raise click.UsageError("--factor needs --metric")
        return None
    if like:
        raise click.UsageError("--like names a failure, and --metric looks for none")
    if factor is not None and not 1 < factor < math.inf:
        raise click.UsageError("--factor has to be above 1; it holds for a rise and for a fall")
    return Step(metric, factor or DEFAULT_FACTOR)


def _command_to_repeat(path: str, quick: bool) -> str:
    context = click.get_current_context()
    words = ["--quick"] * quick
    for option in context.command.params:
        if option.name in _REPEATED and (given := context.params[option.name]):
            for value in map(str, given if isinstance(given, tuple) else [given]):
                flag = option.opts[0]
                words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
    return command_line("bisect", path, options=words)


def _publish(bisection: Bisection, json_file: Path | None, markdown_file: Path | None) -> None:
    text = report.markdown(bisection)
    if json_file:
        write_json(json_file, report.to_json(bisection))
    if markdown_file:
        write_atomically(markdown_file, f"{text}\n")
    say(text)
