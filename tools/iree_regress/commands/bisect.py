"""iree-regress bisect"""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from iree_regress.bisecting import boundary, report
from iree_regress.bisecting.boundary import Method, Stage
from iree_regress.bisecting.builds import Build
from iree_regress.bisecting.clone import open_repository
from iree_regress.bisecting.ends import revision_ends, toolchain_line
from iree_regress.bisecting.findings import Bisection
from iree_regress.bisecting.prober import Prober
from iree_regress.commands import FINDING, options
from iree_regress.commands.terminal import say
from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.repro.corpus import load_repro
from iree_regress.running.jobs import check_flags, with_absolute_path
from iree_regress.running.targets import failures_on, fixed_chip, targets_for, with_a_bug_line
from iree_regress.system.files import write_atomically
from iree_regress.system.formats import write_json
from iree_regress.system.parallel import default_workers
from iree_regress.toolchain.selection import select_toolchain

_REPEATED = (
    *("old", "new", "iree", "targets", "flags", "devices", "required"),
    *("like", "stop_at", "repo", "build"),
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
    type=click.Choice([stage.value for stage in Stage]),
    help="The last stage. Default: commit.",
)
@click.option(
    "--repo",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="An IREE repository, whose commits --build builds in a clone.",
)
@click.option("--build", metavar="COMMAND", help="Builds one commit, from the top of its source.")
@options.workers
@options.no_cache
@options.json_file
@options.output_file("--markdown", "markdown_file", "Write the report to a file too.")
def command(
    path: str,
    old: str | None,
    new: str | None,
    iree: tuple[str, ...],
    targets: tuple[str, ...],
    flags: tuple[str, ...],
    devices: tuple[str, ...],
    required: tuple[str, ...],
    like: str | None,
    quick: bool,
    stop_at: str | None,
    repo: Path | None,
    build: str | None,
    workers: int | None,
    no_cache: bool,
    json_file: Path | None,
    markdown_file: Path | None,
) -> None:
    """Find the release, nightly and commit where a verdict changes.

    An END is a version, installed, latest, nightly or a folder; with --repo, also a git revision.
    Without --repo, commits are searched through the packages of IREE's CI, which needs GITHUB_TOKEN
    or GH_TOKEN. Exit 0: the search finished. 1: the repro is flaky.
    """
    stage = Stage(stop_at or Stage.COMMIT)
    building = _building(repo, build, iree, stage)
    if iree and not building and (old or new):
        raise click.UsageError("--iree names the toolchains in place of --old and --new")
    repro = load_repro(path)
    lanes = targets_for(repro, targets)
    flags = tuple(map(with_absolute_path, flags))
    revisions = revision_ends(building.repository, old, new) if building else None
    line = [] if revisions else toolchain_line(() if building else iree, old, new)
    check_flags(flags, line)
    bisection = Bisection(repro, _command_to_repeat(path, quick))
    choice = DeviceChoice.parse(devices, required, lanes)
    with Session(use_cache=not no_cache, devices=choice) as session:
        if not targets and not like:
            lanes = with_a_bug_line(repro, lanes, session)
        if line:
            lanes = list(
                dict.fromkeys(fixed_chip(repro, t, line[-1], flags, session) for t in lanes)
            )
        likes = failures_on(repro, lanes, select_toolchain(like), flags, session) if like else {}
        lanes = [lane for lane in lanes if not like or lane.family in likes]
        prober = Prober(repro, flags, session, likes)
        try:
            if building and revisions:
                boundary.search_revisions(bisection, prober, building, revisions, lanes)
            else:
                workers = workers or default_workers()
                method = Method(quick=quick, workers=workers, last_stage=stage, build=building)
                boundary.search_toolchains(bisection, prober, line, lanes, method)
        finally:
            if bisection.finished or bisection.changes:
                _publish(bisection, json_file, markdown_file)
    sys.exit(FINDING if bisection.flaky else 0)


def _building(
    repo: Path | None, command: str | None, folders: Sequence[str], stage: Stage
) -> Build | None:
    if not repo and command is None:
        return None
    if not repo or not command:
        raise click.UsageError("--repo and --build go together")
    if len(folders) > 1:
        raise click.UsageError("with --build, --iree names the one folder that it builds into")
    if stage is not Stage.COMMIT:
        raise click.UsageError(f"--stop-at {stage} leaves nothing for --build to do")
    return Build(open_repository(repo), command, *folders)


def _command_to_repeat(path: str, quick: bool) -> str:
    context = click.get_current_context()
    words = ["iree-regress", "bisect", path, *["--quick"] * quick]
    for option in context.command.params:
        if option.name in _REPEATED and (given := context.params[option.name]):
            for value in map(str, given if isinstance(given, tuple) else [given]):
                flag = option.opts[0]
                words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
    return shlex.join(words)


def _publish(bisection: Bisection, json_file: Path | None, markdown_file: Path | None) -> None:
    text = report.markdown(bisection)
    if json_file:
        write_json(json_file, report.to_json(bisection))
    if markdown_file:
        write_atomically(markdown_file, f"{text}\n")
    say(text)
