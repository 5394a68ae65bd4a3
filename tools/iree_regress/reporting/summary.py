"""A report as Markdown, for a CI job's summary."""

from collections.abc import Iterator

from iree_regress.bisecting.suspects.table import suspect_blocks
from iree_regress.records.rows import Row
from iree_regress.reporting.report import NOT_IREE, Cause, Report, compare_url, counted
from iree_regress.running.live_torch import ADVICE
from iree_regress.system.markdown import block, capped, capped_table, code, folded, link

# GitHub drops a step's summary that is larger than 1 MiB.
SIZE_LIMIT = 1_000_000
_CUT = "**The rest is left out, to fit a job summary. The HTML page has it all.**"


def markdown(report: Report) -> str:
    parts, room = [], SIZE_LIMIT - len(_CUT) - 2
    for part in _parts(report):
        room -= len(part.encode(errors="backslashreplace")) + 2
        if room < 0:
            parts.append(_CUT)
            break
        parts.append(part)
    return "\n\n".join(parts) + "\n"


def _parts(report: Report) -> Iterator[str]:
    """The most urgent first, since the end may be cut."""
    yield f"# {'❌' if report.is_red else '✅'} {report.headline}"
    yield " · ".join(f"{name} {code(value)}" for name, value in report.facts.items())
    yield report.tally
    if report.faults:
        yield from ("## Fault of the set-up", NOT_IREE, _listing(report.fault_messages))
    if report.run.departures:
        lines = [f"{departure.repro}: {departure.message}" for departure in report.run.departures]
        yield from ("## Goldens against live torch", ADVICE, _listing(lines))
    if report.new or report.baseline.rows:
        yield f"## {report.new_heading}"
        yield from map(_cause, report.new) if report.new else ["No new finding."]
    for move, rows in report.moves.items():
        listing = _listing([f"{row.result.repro} [{row.place}]" for row in rows])
        yield folded(f"{move}: {len(rows)}", listing)
    if report.growth or report.slowdown:
        yield "## Grew since the baseline"
        yield f"This does not fail the run. {report.slowdown}".strip()
    if report.growth:
        cells = [[*_names(growth.row), growth.metric, str(growth)] for growth in report.growth]
        yield capped_table(["Repro", "On", "Metric", "Growth"], cells)
    if report.continuing:
        yield "## Still open from earlier runs"
        yield from map(_cause, report.continuing)


def _cause(cause: Cause) -> str:
    rows = [[*_names(row), _boundary(row), row.since and code(row.since)] for row in cause.rows]
    issues = capped(list(map(link, cause.issues)))
    return "\n\n".join(
        [
            f"### {cause.heading}, {counted(len(rows), 'result')}: {code(cause.title)}",
            capped_table(["Repro", "On", "Boundary", "Since"], rows),
            *suspect_blocks(cause.suspects),
            *([f"Reported before: {', '.join(issues)}"] if issues else []),
            _listing(cause.steps),
            *(["With IREE's programs:", _listing(cause.commands)] if cause.commands else []),
            folded("Diagnosis", _listing(cause.details)),
            *([folded("Stack", _listing(cause.stack))] if cause.stack else []),
        ]
    )


def _names(row: Row) -> list[str]:
    return [code(row.result.repro), code(row.place)]


def _boundary(row: Row) -> str:
    if not row.boundary:
        return "not bisected"
    url = compare_url(row)
    return code(str(row.boundary)) + (f" [commits]({url})" if url else "")


def _listing(lines: list[str]) -> str:
    return block(capped(lines))
