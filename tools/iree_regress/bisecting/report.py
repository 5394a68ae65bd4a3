"""A bisection as Markdown to paste into an issue, as one line, and as JSON."""

import itertools
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from iree_regress.bisecting.findings import REPOSITORY, Bisection, Change, Point
from iree_regress.bisecting.suspects.table import suspect_blocks
from iree_regress.bisecting.verdict import Verdict
from iree_regress.evaluation.limits import INSTRUCTIONS
from iree_regress.evaluation.result import Result
from iree_regress.repro.repro import Repro
from iree_regress.reproducer.commands import export_command, portable_commands, portable_stack
from iree_regress.system.markdown import block, bullets, capped, code, link, table, text
from iree_regress.system.safe_text import without_secrets
from iree_regress.toolchain.releases import LAST_WITH_GFX940
from iree_regress.toolchain.targets import Target

FORMAT = 1
_DIAGNOSIS_LINES = 15
_VERDICT_HEADS = ("Target", "Versions tried", "Verdict", "Why")
_FIGURE_HEADS = ("Target", "Versions tried", "Figure")
_SUSPECTS_SHOWN = 5


def to_json(bisection: Bisection) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "repro": bisection.repro.id,
        **({"metric": bisection.metric} if bisection.metric else {}),
        "changes": [_change_to_json(change, bisection.metric) for change in bisection.changes],
        "flaky": [
            {"target": f.target, "iree": f.name, "verdicts": [run.verdict for run in f.runs]}
            for f in bisection.flaky
        ],
        "probed": [
            {
                "target": str(target),
                "iree": point.name,
                "verdict": point.verdict,
                "ran_on": _ran_on(point),
                **({"figure": point.figure} if bisection.metric else {}),
            }
            for target, points in bisection.probed.items()
            for point in points
        ],
        "notes": list(map(without_secrets, [*bisection.notes, *_hints(bisection)])),
        "finished": bisection.finished,
    }


def summary(bisection: Bisection) -> str:
    parts = [_headline(change, bisection.metric) for change in bisection.changes]
    parts += [f"flaky on {flake.target} with {_short(flake.name)}" for flake in bisection.flaky]
    points = itertools.chain(*bisection.probed.values())
    testable = any(point.verdict is not Verdict.UNTESTABLE for point in points)
    none = f"no step of {bisection.metric} found" if bisection.metric else "no change found"
    return "; ".join(parts) or (none if testable else "nothing was testable")


def markdown(bisection: Bisection) -> str:
    repro = bisection.repro
    blocks = [f"## Bisection of {code(repro.id)}"]
    if repro.issues:
        blocks.append(f"Reported before: {', '.join(map(link, repro.issues))}")
    if not bisection.finished:
        blocks.append("**The search was stopped.** The command below goes on from here.")
    if bisection.flaky:
        blocks += _flaky(bisection)
    elif not bisection.changes and bisection.finished:
        blocks.append(f"**{summary(bisection).capitalize()}.**")
    for change in bisection.changes:
        blocks += _change(change, repro, bisection.metric)
    if bisection.probed and bisection.metric:
        blocks += ["### Figures", table(_FIGURE_HEADS, _figure_rows(bisection))]
    elif bisection.probed:
        blocks += ["### Verdicts", table(_VERDICT_HEADS, _verdict_rows(bisection))]
    if notes := [*bisection.notes, *_hints(bisection)]:
        blocks.append(bullets(map(text, notes)))
    blocks += ["### To repeat it", block([bisection.command], "sh")]
    return without_secrets("\n\n".join(blocks))


def _change_to_json(change: Change, metric: str) -> dict[str, Any]:
    step = {
        "factor": change.factor,
        "before_figure": change.before.figure,
        "after_figure": change.after.figure,
    }
    return {
        "target": str(change.target),
        "before": change.before.name,
        "after": change.after.name,
        "kind": change.kind,
        "untestable": [point.name for point in change.untestable],
        "before_commit": change.before.commit,
        "after_commit": change.after.commit,
        "before_ran_on": _ran_on(change.before),
        "after_ran_on": _ran_on(change.after),
        "compare": change.compare_url,
        "culprit": change.culprit,
        "suspects": msgspec.to_builtins(change.suspects),
        "notes": list(map(without_secrets, change.notes)),
        **(step if metric else {}),
    }


def _headline(change: Change, metric: str) -> str:
    bad, what = change.bad_side.result, change.kind
    emulated = bad and bad.emulated and bad.fingerprint.needs_device
    if metric:
        figures = f"from {change.before.figure:,} to {change.after.figure:,}"
        what = f"{metric} {'grew' if change.kind == 'broke' else 'fell'} {figures}"
        emulated = metric == INSTRUCTIONS
    where = " (emulator)" if emulated else ""
    if change.culprit:
        return f"{what} on {change.target}{where} in {_short(change.culprit)}"
    sides = f"{_short(change.before.name)} and {_short(change.after.name)}"
    return f"{what} on {change.target}{where} between {sides}"


def _change(change: Change, repro: Repro, metric: str) -> Iterator[str]:
    headline = text(_headline(change, metric))
    yield f"### {headline[0].upper()}{headline[1:]}"
    lines = [_side("Last", change.before), _side("First", change.after)]
    if change.compare_url:
        lines.append(f"- Compare: {change.compare_url}")
    yield "\n".join(lines)
    if change.untestable:
        yield "These versions inside the range are untestable, so it may be any of its commits:"
        yield bullets(
            capped([f"{code(_short(p.name))}: {code(p.reason)}" for p in change.untestable])
        )
    if change.commits:
        yield "The commit:" if change.culprit else "The commits in the range:"
        yield bullets(capped([f"{_link(c.sha)} {code(c.title)}" for c in change.commits]))
    yield from suspect_blocks(change.suspects[:_SUSPECTS_SHOWN])
    if not metric and (result := change.bad_side.result):
        yield f"On {code(_short(change.bad_side.name))} the outcome is `{result.outcome}`:"
        yield block(result.diagnosis.splitlines()[:_DIAGNOSIS_LINES])
        yield from _evidence(result, change.bad_side, repro)
    if change.notes:
        yield bullets(map(text, change.notes))


def _evidence(result: Result, side: Point, repro: Repro) -> Iterator[str]:
    if stack := portable_stack(result):
        yield from ("The top of the stack:", block(stack))
    if commands := portable_commands(result, str(repro.path)):
        yield from ("With IREE's programs:", block(commands, "sh"))
    # A commit's build is gone by now.
    iree = result.iree if side.toolchain and side.toolchain.version.published else "BUILD-FOLDER"
    yield "This writes a bug report, and a script that needs only IREE's programs:"
    yield block([export_command(result, repro.id if repro.corpus else repro.path.name, iree)], "sh")


def _side(which: str, point: Point) -> str:
    where = ", run on the emulator" if point.result and point.result.emulated else ""
    if point.name == point.commit:
        return f"- {which} {point.verdict}: {_link(point.commit)}{where}"
    commit = f" ({_link(point.commit)})" if point.commit else ""
    return f"- {which} {point.verdict}: {code(point.name)}{commit}{where}"


def _flaky(bisection: Bisection) -> Iterator[str]:
    yield "### The repro is flaky"
    yield "Runs of one version disagree, so no change is reported next to it:"
    yield "\n".join(
        f"- {code(_short(flake.name))} on {flake.target}: "
        + ", then ".join(run.reason if bisection.metric else run.verdict for run in flake.runs)
        for flake in bisection.flaky
    )


def _verdict_rows(bisection: Bisection) -> Iterator[list[str]]:
    def sameness(point: Point) -> object:
        result = point.result
        return point.verdict, result and (result.fingerprint.bug, result.ran_on)

    for target, points in bisection.probed.items():
        for _, group in itertools.groupby(points, sameness):
            run = list(group)
            yield [str(target), _span(run), run[-1].verdict, code(run[-1].reason)]


def _figure_rows(bisection: Bisection) -> Iterator[list[str]]:
    for target, points in bisection.probed.items():
        for reason, group in itertools.groupby(points, lambda point: point.reason):
            yield [str(target), _span(list(group)), code(reason)]


def _span(run: Sequence[Point]) -> str:
    names = " to ".join(dict.fromkeys(code(_short(p.name)) for p in (run[0], run[-1])))
    return names + (f" ({len(run)})" if len(run) > 1 else "")


def _ran_on(point: Point) -> str:
    return point.result.ran_on if point.result else ""


def _short(name: str) -> str:
    return name[:12] if re.fullmatch(r"[0-9a-f]{40,}", name) else name


def _link(sha: str) -> str:
    return f"[{_short(sha)}](https://github.com/{REPOSITORY}/commit/{sha})"


def _hints(bisection: Bisection) -> Iterator[str]:
    """What the verdicts suggest trying next."""
    for target, points in () if bisection.metric else bisection.probed.items():
        yield from _hints_on(bisection, target, points)


def _hints_on(bisection: Bisection, target: Target, points: Sequence[Point]) -> Iterator[str]:
    newest = points[-1]
    fails = newest.result and newest.result.outcome.is_failure
    if fails and newest.toolchain and newest.verdict is Verdict.UNTESTABLE:
        yield (
            f"On {target}, {newest.name} fails in another way than the one looked for. To find "
            f"where that began, add --like {shlex.quote(newest.toolchain.spec)}."
        )
    bad = [point.result for point in points if point.result and point.verdict is Verdict.BAD]
    kinds = {result.fingerprint.bug for result in bad}
    if len(kinds) > 1 and not bisection.repro.named("BUG"):
        yield (
            f"With no BUG line any failure is bad, and {target} has {len(kinds)} different ones. "
            "To follow one of them, add a BUG line, or --like with a version that shows it."
        )
    oldest = points[0].toolchain
    had_gfx940 = oldest and oldest.version <= LAST_WITH_GFX940
    if not bad and had_gfx940 and target == Target("rocm", "gfx942"):
        yield (
            f"The chip was held at gfx942. Up to {LAST_WITH_GFX940}, other commands use gfx940: "
            "to search there, add --target rocm:gfx940."
        )
