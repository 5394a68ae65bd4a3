"""A report as one HTML page that loads nothing."""

import base64
import hashlib
from importlib.resources import files
from pathlib import Path

import jinja2

from iree_regress.records.proof import Proof
from iree_regress.records.rows import GUESSES
from iree_regress.reporting.matrix import LETTERS, Cell, build_matrix
from iree_regress.reporting.report import NOT_IREE, Report, compare_url, counted
from iree_regress.running.live_torch import ADVICE


def page(report: Report, corpus: Path | None = None) -> str:
    releases, histories = build_matrix(report.run.results, corpus)
    lines = [line for history in histories for line in history.lines]
    numbers: dict[Cell, int] = {}
    for cell in (cell for line in lines for cell in line.cells.values()):
        numbers.setdefault(cell, len(numbers))
    style, script = _asset("page.css"), _asset("page.js")
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(_asset("page.html")).render(
        report=report,
        releases=releases,
        evaluated={row.result.iree for row in report.run.results},
        histories=histories,
        numbers=numbers,
        details=[[cell.text, cell.diagnosis, cell.command] for cell in numbers],
        pages={history.id: [history.history, history.program] for history in histories},
        variants=sorted({line.name for line in lines}),
        statuses=sorted({label for line in lines for label in line.statuses}),
        proofs=[p for p in Proof if any(history.proof is p for history in histories)],
        letters=LETTERS,
        style=style,
        script=script,
        # Should escaping ever slip, the browser still runs no script but ours.
        policy=f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)}",
        not_iree=NOT_IREE,
        guesses=GUESSES,
        torch_advice=ADVICE,
        counted=counted,
        compare_url=compare_url,
    )


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
