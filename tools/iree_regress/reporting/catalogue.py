"""The corpus as lines, as JSON and as a Markdown page: each bug, and the releases that have it."""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote

from iree_regress.records.census import Standing, take_census
from iree_regress.records.proof import fails_on, passes_on
from iree_regress.records.ranges import version_ranges
from iree_regress.system.markdown import bullets, table, text

_BUG_HEADS = ("Repro", "What goes wrong", "Report", "Shows as", "Releases that have it")
_OTHER_HEADS = ("Repro", "What it checks", "Report", "Kind")


def listing(standings: Sequence[Standing]) -> list[str]:
    width = max((len(standing.repro.id) for standing in standings), default=0)
    lines = [
        f"{s.repro.id:<{width}}  {s.proof:<10} {version_ranges(fails_on(s.record))}".rstrip()
        for s in standings
    ]
    return [*lines, "", *take_census(standings).lines()]


def to_json(standings: Sequence[Standing]) -> dict[str, object]:
    repros = list(map(_repro_to_json, standings))
    return {"format": 1, "repros": repros, "counts": asdict(take_census(standings))}


def catalogue(standings: Sequence[Standing], folder: Path) -> str:
    """`folder` is where the page goes, which its links to the repros start from."""
    bugs = [standing for standing in standings if standing.reproductions]
    sections = {
        "Still there on the newest recorded release": (
            _BUG_HEADS,
            [_bug_row(bug, folder) for bug in bugs if bug.on_newest],
        ),
        "Gone from the newest recorded release": (
            _BUG_HEADS,
            [_bug_row(bug, folder) for bug in bugs if not bug.on_newest],
        ),
        "Controls, guards and the rest": (
            _OTHER_HEADS,
            [[*_opening(s, folder), s.proof] for s in standings if not s.reproductions],
        ),
    }
    blocks = [
        "# Catalogue",
        "Generated from golden/ by `iree-regress list --markdown FILE`. A release has the bug "
        "where a `BUG` line matches on cpu or rocm with no extra flags.",
        bullets(map(text, take_census(standings).lines())),
    ]
    for title, (heads, rows) in sections.items():
        if rows:
            blocks += [f"## {title} ({len(rows)})", table(heads, rows)]
    return "\n\n".join(blocks) + "\n"


def _bug_row(bug: Standing, folder: Path) -> list[str]:
    shows_as = f"{', '.join(bug.outcomes)} on {', '.join(bug.targets)}"
    seen = [entry for entry in bug.reproductions if entry.outcome.needs_device]
    on_devices = {entry.target for entry in seen if not entry.emulated}
    if emulated := sorted({entry.target for entry in seen} - on_devices):
        shows_as += f" ({', '.join(emulated)} on the emulator)"
    return [*_opening(bug, folder), shows_as, version_ranges(fails_on(bug.record))]


def _opening(standing: Standing, folder: Path) -> list[str]:
    repro = standing.repro
    link = f"[{text(repro.id)}]({quote(os.path.relpath(repro.path, folder))})"
    return [link, text(repro.summary), ", ".join(map(_report, repro.issues))]


def _report(url: str) -> str:
    if found := re.fullmatch(r"https://github\.com/[\w.-]+/([\w.-]+)/(?:issues|pull)/(\d+)", url):
        return f"[{text(found[1])}#{found[2]}]({url})"
    return text(url)


def _repro_to_json(standing: Standing) -> dict[str, object]:
    repro = standing.repro
    return {
        "repro": repro.id,
        "path": str(repro.path),
        "summary": repro.summary,
        "issues": repro.issues,
        "tags": repro.tags,
        "numeric": bool(repro.references),
        "proof": standing.proof,
        "fails_on": list(map(str, fails_on(standing.record))),
        "passes_on": list(map(str, passes_on(standing.record))),
    }
