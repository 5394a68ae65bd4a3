"""A report as Markdown, for a CI job's summary."""

import html
import re
from collections.abc import Iterator, Sequence

from iree_regress.records.rows import Row
from iree_regress.reporting.causes import Cause, compare_url
from iree_regress.reporting.report import NOT_IREE, Report, counted
from iree_regress.running.live_torch import ADVICE

# GitHub drops a step's summary that is larger than 1 MiB.
SIZE_LIMIT = 1_000_000
_LIST_LIMIT = 30
_SPAN_LIMIT = 300
_BLOCK_LIMIT = 2000
_CUT = "**The rest is left out, to fit a job summary. The HTML page has it all.**"


def markdown(report: Report) -> str:
    blocks, room = [], SIZE_LIMIT - len(_CUT) - 2
    for block in _blocks(report):
        room -= len(block.encode(errors="backslashreplace")) + 2
        if room < 0:
            blocks.append(_CUT)
            break
        blocks.append(block)
    return "\n\n".join(blocks) + "\n"


def code(text: str) -> str:
    """Text that stays text within a line or a table's cell."""
    text = _shortened(" ".join(text.split()), _SPAN_LIMIT)
    if text and not re.search("[`|<\\\\]", text):
        return f"`{text}`"
    escaped = re.sub(
        r"[`|\\*_~\[\]!$]", lambda m: f"&#{ord(m[0])};", html.escape(text, quote=False)
    )
    return f"<code>{escaped}</code>"


def _pre(lines: Sequence[str]) -> str:
    """Markdown reads nothing inside a <pre> that opens a block."""
    text = "\n".join(_shortened(line, _BLOCK_LIMIT) for line in _capped(lines))
    return f"<pre>{html.escape(text, quote=False)}</pre>"


def _shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"


def _capped(lines: Sequence[str]) -> list[str]:
    more = len(lines) - _LIST_LIMIT
    return [*lines[:_LIST_LIMIT], *([f"and {more} more"] if more > 0 else [])]


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [
        " | ".join(heads),
        " | ".join("---" for _ in heads),
        *_capped([*map(" | ".join, rows)]),
    ]
    return "\n".join(f"| {line} |" for line in lines)


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def _blocks(report: Report) -> Iterator[str]:
    """The most urgent first, since the end may be cut."""
    yield f"# {'❌' if report.is_red else '✅'} {report.verdict}"
    yield " · ".join(f"{name} {code(value)}" for name, value in report.facts.items())
    yield report.tally
    if report.faults:
        yield from ("## Fault of the set-up", NOT_IREE, _pre(report.fault_lines))
    if report.run.departures:
        lines = [f"{departure.repro}: {departure.message}" for departure in report.run.departures]
        yield from ("## Goldens against live torch", ADVICE, _pre(lines))
    if report.new or report.baseline.rows:
        yield f"## {report.new_heading}"
        yield from map(_cause, report.new) if report.new else ["No new finding."]
    for move, rows in report.moves.items():
        listing = _pre([f"{row.result.repro} [{row.variant}]" for row in rows])
        yield _folded(f"{move}: {len(rows)}", listing)
    if report.growth or report.slowdown:
        yield "## Grew since the baseline"
        yield f"This does not fail the run. {report.slowdown}".strip()
    if report.growth:
        cells = [[*_names(growth.row), growth.metric, str(growth)] for growth in report.growth]
        yield _table(["Repro", "On", "Metric", "Growth"], cells)
    if report.continuing:
        yield "## Still open from earlier runs"
        yield from map(_cause, report.continuing)


def _cause(cause: Cause) -> str:
    rows = [[*_names(row), _boundary(row), row.since and code(row.since)] for row in cause.rows]
    example = cause.example
    details = [example.reason, *example.result.diagnosis.splitlines(), *cause.notes]
    return "\n\n".join(
        [
            f"### {cause.status}, {counted(len(rows), 'result')}: {code(cause.title)}",
            _table(["Repro", "On", "Boundary", "Since"], rows),
            _pre(cause.steps),
            _folded("Diagnosis", _pre([line for line in details if line])),
        ]
    )


def _names(row: Row) -> list[str]:
    return [code(row.result.repro), code(row.variant)]


def _boundary(row: Row) -> str:
    if not row.boundary:
        return "not bisected"
    url = compare_url(row)
    return code(str(row.boundary)) + (f" [commits]({url})" if url else "")
