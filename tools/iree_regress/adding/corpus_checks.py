"""Lint's rules for a new repro, with no need to load every repro of the corpus for each new one."""

import heapq
import mmap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from iree_regress.linting.corpus import twins, unbacked_guards
from iree_regress.linting.lint import lint
from iree_regress.mlir import source
from iree_regress.records.record import load_record
from iree_regress.repro.corpus import locate
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault

_LINES_COMPARED = 100


def check_is_new(repro: Repro, corpus: Path) -> None:
    code = (piece[:200].partition(b"//")[0].strip() for piece in source.pieces(repro.path))
    lines = heapq.nlargest(_LINES_COMPARED, code, key=len)
    for path, problem in twins([*_repros_with(lines, corpus, repro.id), repro]):
        if path == repro.path:
            raise Fault(f"{repro.id} is not added: {problem}")


def lint_problems(repro: Repro, corpus: Path) -> list[str]:
    """For a recorded repro that is still in its scratch corpus."""
    problems = lint([repro], whole=False)
    if alone := list(unbacked_guards([repro], {repro.path: load_record(repro)})):
        issues = (_repros_with([issue.encode()], corpus, repro.id) for issue in repro.issues)
        related = [repro, *(other for others in issues for other in others)]
        with suppress(Fault):
            records = {other.path: load_record(other) for other in related}
            if alone[0] not in unbacked_guards(related, records):
                problems = [problem for problem in problems if problem not in alone]
    return [text for _, text in problems]


def _repros_with(texts: Sequence[bytes], corpus: Path, but: str) -> Iterator[Repro]:
    """Those whose files hold all of these texts. `but` may be what a killed `add` left."""
    for path in (corpus / "repros").rglob("*.mlir"):
        with suppress(OSError, ValueError, Fault), path.open("rb") as file:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                has_all = all(data.find(text) >= 0 for text in texts)
            if (
                has_all
                and (place := locate(path)).id != but
                and "Inputs" not in place.id.split("/")
            ):
                yield place.load()
