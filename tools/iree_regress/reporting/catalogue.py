"""The corpus as a Markdown page: each bug, its report, and the releases that have it."""

import html
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from iree_regress.records.census import Standing, take_census
from iree_regress.records.proof import fails_on
from iree_regress.records.ranges import version_ranges

_BUG_HEADS = ("Repro", "What goes wrong", "Report", "Shows as", "Releases that have it")
_OTHER_HEADS = ("Repro", "What it checks", "Report", "Kind")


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
        "\n".join(f"- {_text(line)}" for line in take_census(standings).lines()),
    ]
    for title, (heads, rows) in sections.items():
        if rows:
            lines = [heads, ["---"] * len(heads), *rows]
            table = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
            blocks += [f"## {title} ({len(rows)})", table]
    return "\n\n".join(blocks) + "\n"


def _bug_row(bug: Standing, folder: Path) -> list[str]:
    shows_as = f"{', '.join(bug.outcomes)} on {', '.join(bug.targets)}"
    return [*_opening(bug, folder), shows_as, version_ranges(fails_on(bug.record))]


def _opening(standing: Standing, folder: Path) -> list[str]:
    repro = standing.repro
    link = f"[{_text(repro.id)}]({quote(os.path.relpath(repro.path, folder))})"
    return [link, _text(repro.summary), ", ".join(map(_report, repro.issues))]


def _report(url: str) -> str:
    if found := re.fullmatch(r"https://github\.com/[\w.-]+/([\w.-]+)/(?:issues|pull)/(\d+)", url):
        return f"[{_text(found[1])}#{found[2]}]({url})"
    return _text(url)


def _text(text: str) -> str:
    # An underscore within a word is never emphasis.
    return re.sub(r"[\\`*|~\[\]$]|\b_|_\b", r"\\\g<0>", html.escape(text, quote=False))
