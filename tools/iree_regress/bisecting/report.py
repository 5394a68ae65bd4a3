"""A bisection as Markdown to paste into an issue, as one line, and as JSON."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

from iree_regress.bisecting.findings import REPOSITORY, Bisection, Change, Point
from iree_regress.bisecting.hints import hints
from iree_regress.bisecting.verdict import Verdict
from iree_regress.system.safe_text import without_secrets

FORMAT = 1
_LISTED = 30  # commits, or untestable versions, of one change
_DIAGNOSIS_LINES = 15


def to_json(bisection: Bisection) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "repro": bisection.repro.id,
        "changes": list(map(_change_to_json, bisection.changes)),
        "flaky": [
            {"target": f.target, "iree": f.name, "verdicts": [run.verdict for run in f.runs]}
            for f in bisection.flaky
        ],
        "probed": [
            {"target": str(target), "iree": point.name, "verdict": point.verdict}
            for target, points in bisection.probed.items()
            for point in points
        ],
        "notes": list(map(without_secrets, [*bisection.notes, *hints(bisection)])),
        "finished": bisection.finished,
    }


def summary(bisection: Bisection) -> str:
    parts = [_headline(change) for change in bisection.changes]
    parts += [f"flaky on {flake.target} with {_short(flake.name)}" for flake in bisection.flaky]
    points = itertools.chain(*bisection.probed.values())
    testable = any(point.verdict is not Verdict.UNTESTABLE for point in points)
    return "; ".join(parts) or ("no change found" if testable else "nothing was testable")


def markdown(bisection: Bisection) -> str:
    repro = bisection.repro
    blocks = [f"## Bisection of {_code(repro.id)}"]
    if not bisection.finished:
        blocks.append("**The search was stopped.** The command below goes on from here.")
    if bisection.flaky:
        blocks += _flaky(bisection)
    elif not bisection.changes and bisection.finished:
        blocks.append(f"**{summary(bisection).capitalize()}.**")
    for change in bisection.changes:
        blocks += _change(change)
    if bisection.probed:
        blocks += ["### Verdicts", "\n".join(_verdict_table(bisection))]
    if notes := [*bisection.notes, *hints(bisection)]:
        blocks.append(_bullets(notes))
    blocks += ["### To repeat it", _fenced(bisection.command, "sh")]
    return without_secrets("\n\n".join(blocks))


def _change_to_json(change: Change) -> dict[str, Any]:
    return {
        "target": change.target,
        "before": change.before.name,
        "after": change.after.name,
        "kind": change.kind,
        "untestable": [point.name for point in change.untestable],
        "before_commit": change.before.commit,
        "after_commit": change.after.commit,
        "compare": change.compare_url,
        "culprit": change.culprit,
        "notes": list(map(without_secrets, change.notes)),
    }


def _headline(change: Change) -> str:
    if change.culprit:
        return f"{change.kind} on {change.target} in {_short(change.culprit)}"
    sides = f"{_short(change.before.name)} and {_short(change.after.name)}"
    return f"{change.kind} on {change.target} between {sides}"


def _change(change: Change) -> Iterator[str]:
    headline = _text(_headline(change))
    yield f"### {headline[0].upper()}{headline[1:]}"
    lines = [_side("Last", change.before), _side("First", change.after)]
    if change.compare_url:
        lines.append(f"- Compare: {change.compare_url}")
    yield "\n".join(lines)
    if change.untestable:
        yield "These versions inside the range are untestable, so it may be any of its commits:"
        yield _capped([f"- {_code(_short(p.name))}: {_code(p.reason)}" for p in change.untestable])
    if change.commits:
        yield "The commit:" if change.culprit else "The commits in the range:"
        yield _capped([f"- {_link(c.sha)} {_code(c.title)}" for c in change.commits])
    if result := change.bad_side.result:
        yield f"On {_code(_short(change.bad_side.name))} the outcome is `{result.outcome}`:"
        yield _fenced("\n".join(result.diagnosis.splitlines()[:_DIAGNOSIS_LINES]), "text")
    if change.notes:
        yield _bullets(change.notes)


def _side(which: str, point: Point) -> str:
    if point.name == point.commit:
        return f"- {which} {point.verdict}: {_link(point.commit)}"
    commit = f" ({_link(point.commit)})" if point.commit else ""
    return f"- {which} {point.verdict}: {_code(point.name)}{commit}"


def _flaky(bisection: Bisection) -> Iterator[str]:
    yield "### The repro is flaky"
    yield "Runs of one version disagree, so no change is reported next to it:"
    yield "\n".join(
        f"- {_code(_short(flake.name))} on {flake.target}: "
        + ", then ".join(run.verdict for run in flake.runs)
        for flake in bisection.flaky
    )


def _verdict_table(bisection: Bisection) -> Iterator[str]:
    def sameness(point: Point) -> object:
        result = point.result
        return point.verdict, result and result.fingerprint.bug

    yield "| Target | Versions tried | Verdict | Why |\n|---|---|---|---|"
    for target, points in bisection.probed.items():
        for _, group in itertools.groupby(points, sameness):
            run = list(group)
            names = " to ".join(dict.fromkeys(_code(_short(p.name)) for p in (run[0], run[-1])))
            count = f" ({len(run)})" if len(run) > 1 else ""
            cells = [str(target), names + count, run[-1].verdict, _code(run[-1].reason[:120])]
            yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _short(name: str) -> str:
    return name[:12] if re.fullmatch(r"[0-9a-f]{40,}", name) else name


def _link(sha: str) -> str:
    return f"[{_short(sha)}](https://github.com/{REPOSITORY}/commit/{sha})"


def _capped(lines: Sequence[str]) -> str:
    more = [f"- and {len(lines) - _LISTED} more"] if len(lines) > _LISTED else []
    return "\n".join([*lines[:_LISTED], *more])


def _bullets(notes: Sequence[str]) -> str:
    return "\n".join(f"- {_text(note)}" for note in notes)


def _text(text: str) -> str:
    return re.sub(r"[\\`*<\[&]|(?<!\w)_", r"\\\g<0>", " ".join(text.split()))


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    text = " ".join(text.split())
    ticks, pad = _ticks(text, 1), " " * ("`" in text or not text)
    return f"{ticks}{pad}{text}{pad}{ticks}"


def _fenced(text: str, language: str) -> str:
    return f"{_ticks(text, 3)}{language}\n{text}\n{_ticks(text, 3)}"
