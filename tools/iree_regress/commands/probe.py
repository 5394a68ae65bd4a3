"""iree-regress probe"""

import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from iree_regress.bisecting.verdict import Verdict, overall, reason, verdict_of
from iree_regress.commands import options
from iree_regress.commands.terminal import say
from iree_regress.evaluation.evaluate import evaluate
from iree_regress.evaluation.plan import make_plan
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.failures.failure import Outcome
from iree_regress.records.result_json import result_to_json
from iree_regress.records.results_file import FORMAT
from iree_regress.repro.corpus import load_repro
from iree_regress.running.jobs import check_flags, with_absolute_path
from iree_regress.running.targets import failures_on, targets_for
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
    path: str,
    targets: tuple[str, ...],
    iree: tuple[str, ...],
    flags: tuple[str, ...],
    devices: tuple[str, ...],
    required: tuple[str, ...],
    find_fix: bool,
    like: str | None,
    no_cache: bool,
    json_file: Path | None,
) -> None:
    """Give one verdict, for `git bisect run`.

    Exit 0: every target passes. 1: the repro's own bug shows on a target. 125: untestable, as with
    any other failure. 128: wrong use or a fault of the set-up, which stops git.
    """
    if len(iree) > 1:
        raise click.UsageError("a probe is of one toolchain: give --iree once")
    repro = load_repro(path)
    lanes = targets_for(repro, targets)
    toolchain = select_toolchain(iree[0] if iree else "installed")
    flags = tuple(map(with_absolute_path, flags))
    check_flags(flags, [toolchain])
    choice = DeviceChoice.parse(devices, required, lanes)
    with Session(use_cache=not no_cache, devices=choice) as session:
        likes = failures_on(repro, lanes, select_toolchain(like), flags, session) if like else {}
        lanes = [lane for lane in lanes if not like or lane.family in likes]
        results = [evaluate(repro, lane, toolchain, flags, session) for lane in lanes]
        bugs = [{*make_plan(repro, lane, toolchain, flags, session).recipe.bugs} for lane in lanes]
    verdicts = [verdict_of(r, likes.get(t.family)) for r, t in zip(results, lanes, strict=True)]
    verdict = overall(verdicts if targets else _without_idle_defaults(results, verdicts, bugs))
    code = SKIP if verdict is Verdict.UNTESTABLE else int((verdict is Verdict.BAD) != find_fix)
    if json_file:
        documents = list(map(result_to_json, results))
        write_json(json_file, {"format": FORMAT, "verdict": verdict, "results": documents})
    # A closed pipe would leave by exit 1, which blames the commit.
    with suppress(BrokenPipeError):
        for result, each in zip(results, verdicts, strict=True):
            say(f"{repro.id} [{result.target} {result.iree}] {each}: {reason(result, each)}")
        say(f"{verdict} (exit {code})")
    sys.exit(code)


def _without_idle_defaults(
    results: Sequence[Result], verdicts: Sequence[Verdict], bugs: Sequence[set[int]]
) -> list[Verdict]:
    """A default target that only lacks its device has no say, if another ran all its BUG lines."""
    lanes = list(zip(results, verdicts, bugs, strict=True))
    cleared = {bug for _, verdict, lines in lanes if verdict is Verdict.GOOD for bug in lines}
    return [
        verdict
        for result, verdict, lines in lanes
        if not (result.needs_device and result.outcome is Outcome.PASS and lines <= cleared)
    ] or list(verdicts)
