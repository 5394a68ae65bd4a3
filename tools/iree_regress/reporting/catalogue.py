"""The corpus as lines, as JSON and as a Markdown page: each bug, and the releases that have it."""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote

from iree_regress.records.census import RecordedRepro, take_census
from iree_regress.records.proof import Proof, failing_builds, fails_on, passes_on
from iree_regress.records.ranges import version_ranges
from iree_regress.system.markdown import bullets, table, text

_BUG_HEADS = ("Repro", "What goes wrong", "Report", "Shows as", "Releases that have it")
_OTHER_HEADS = ("Repro", "What it checks", "Report", "Kind")


def listing(listed: Sequence[RecordedRepro]) -> list[str]:
    width = max((len(item.repro.id) for item in listed), default=0)
    lines = [f"{s.repro.id:<{width}}  {_kind(s):<15} {_with_the_bug(s)}".rstrip() for s in listed]
    return [*lines, "", *take_census(listed).lines()]


def to_json(listed: Sequence[RecordedRepro]) -> dict[str, object]:
    repros = list(map(_repro_to_json, listed))
    return {"format": 1, "repros": repros, "counts": asdict(take_census(listed))}


def catalogue(listed: Sequence[RecordedRepro], folder: Path) -> str:
    """`folder` is where the page goes, which its links to the repros start from."""
    bugs = [item for item in listed if item.reproductions]
    sections = {
        "Open": (
            _BUG_HEADS,
            [_bug_row(bug, folder) for bug in bugs if bug.proof is Proof.OPEN],
        ),
        "Fixed": (
            _BUG_HEADS,
            [_bug_row(bug, folder) for bug in bugs if bug.proof is not Proof.OPEN],
        ),
        "Controls, guards and the rest": (
            _OTHER_HEADS,
            [[*_opening(s, folder), _kind(s)] for s in listed if not s.reproductions],
        ),
    }
    blocks = [
        "# Catalogue",
        "Generated from golden/ by `iree-regress list --markdown FILE`. A release has the bug "
        "where a `BUG` line matches on cpu or rocm with no extra flags.",
        bullets(map(text, take_census(listed).lines())),
    ]
    for title, (heads, rows) in sections.items():
        if rows:
            blocks += [f"## {title} ({len(rows)})", table(heads, rows)]
    return "\n\n".join(blocks) + "\n"


def _bug_row(bug: RecordedRepro, folder: Path) -> list[str]:
    shows_as = f"{', '.join(bug.outcomes)} on {', '.join(bug.targets)}"
    seen = [entry for entry in bug.reproductions if entry.outcome.needs_device]
    on_devices = {entry.target for entry in seen if not entry.emulated}
    if emulated := sorted({entry.target for entry in seen} - on_devices):
        shows_as += f" ({', '.join(emulated)} on the emulator)"
    return [*_opening(bug, folder), shows_as, _with_the_bug(bug)]


def _kind(item: RecordedRepro) -> str:
    if item.is_missing_feature:
        return "missing feature"
    return "plain guard" if item.is_plain_guard else item.proof


def _with_the_bug(item: RecordedRepro) -> str:
    if item.proof is Proof.GUARD:
        return ""
    builds = dict.fromkeys(entry.version.name for entry in failing_builds(item.record))
    return ", ".join(filter(None, [version_ranges(fails_on(item.record)), *builds]))


def _opening(item: RecordedRepro, folder: Path) -> list[str]:
    repro = item.repro
    link = f"[{text(repro.id)}]({quote(os.path.relpath(repro.path, folder))})"
    reports = "found here" if item.is_own_find else ", ".join(map(_report, repro.issues))
    return [link, text(repro.summary), reports]


def _report(url: str) -> str:
    if found := re.fullmatch(r"https://github\.com/[\w.-]+/([\w.-]+)/(?:issues|pull)/(\d+)", url):
        return f"[{text(found[1])}#{found[2]}]({url})"
    return text(url)


def _repro_to_json(item: RecordedRepro) -> dict[str, object]:
    repro = item.repro
    return {
        "repro": repro.id,
        "path": str(repro.path),
        "summary": repro.summary,
        "issues": repro.issues,
        "fixes": [
            {"change": fix.change, "after": fix.after.name, "conditions": conditions}
            for fix, conditions in repro.fixes
        ],
        "tags": repro.tags,
        "numeric": bool(repro.references),
        "proof": item.proof,
        "filecheck": item.filecheck,
        "fails_on": list(map(str, fails_on(item.record))),
        "fails_on_commits": sorted({entry.commit for entry in failing_builds(item.record)}),
        "passes_on": list(map(str, passes_on(item.record))),
    }
