"""The repro x release matrix: each record, with the run's results laid over it."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome
from iree_regress.records.proof import Proof, proof_of
from iree_regress.records.ranges import history_lines
from iree_regress.records.record import Entry, Record, load_record
from iree_regress.records.rows import Row
from iree_regress.repro.corpus import Location, default_corpus, find_repros, locate
from iree_regress.running.next_steps import command_to_reproduce, is_loose
from iree_regress.system.faults import Fault
from iree_regress.system.safe_text import without_secrets
from iree_regress.system.suggestions import command_line
from iree_regress.toolchain.targets import NO_TARGET
from iree_regress.toolchain.versions import Version

# A capital is the bug that the repro describes, and a small letter some other failure.
LETTERS = {
    Outcome.CRASH: "C",
    Outcome.HANG: "H",
    Outcome.ERROR: "E",
    Outcome.RUN_ERROR: "R",
    Outcome.WRONG: "W",
    Outcome.CHECK: "K",
}
_LONGEST_PROGRAM = 8000


@dataclass(frozen=True)
class Cell:
    """Releases with the same result share one, which keeps the page small."""

    kind: str
    mark: str
    text: str
    diagnosis: str
    command: str = ""
    """Only for a result of the run."""
    finding: bool = False


@dataclass
class VariantLine:
    """One repro on one target, with one set of extra flags."""

    target: str
    flags: tuple[str, ...]
    command: str
    cells: dict[str, Cell] = field(default_factory=dict)
    statuses: set[str] = field(default_factory=set)
    minor: bool = False
    """A variant with nothing to report, which is shown only on request."""

    @property
    def name(self) -> str:
        return " ".join([self.target, *self.flags])


@dataclass(frozen=True)
class ReproHistory:
    """One repro on every release."""

    id: str
    lines: list[VariantLine]
    summary: str = ""
    issues: Sequence[str] = ()
    tags: Sequence[str] = ()
    proof: Proof = Proof.UNRECORDED
    program: str = ""
    history: str = ""
    """Its record, as ranges of releases."""


def build_matrix(rows: Sequence[Row], corpus: Path | None) -> tuple[list[str], list[ReproHistory]]:
    """The releases, and the repros of the run, those with a finding first."""
    by_repro = defaultdict(list)
    for row in rows:
        by_repro[row.result.repro].append(row)
    known = _locations(rows, corpus)
    histories = [
        _history(id, own, None if is_loose(own[0]) else known.get(id))
        for id, own in by_repro.items()
    ]
    calm = {id: not any(r.status.fails_the_run for r in own) for id, own in by_repro.items()}
    releases = {name for history in histories for line in history.lines for name in line.cells}
    return (
        sorted(releases, key=lambda name: (Version.of(name), name)),
        sorted(histories, key=lambda history: (calm[history.id], history.id)),
    )


def _locations(rows: Iterable[Row], corpus: Path | None) -> dict[str, Location]:
    """In `corpus` if given; else where the run found them, or failing that in the corpus here."""
    if corpus:
        return {location.id: location for location in find_repros([corpus])}
    known = {}
    with suppress(Fault):
        known = {location.id: location for location in find_repros([default_corpus()])}
    for path in {Path(row.path) for row in rows if row.path.endswith(".mlir")}:
        if os.path.isfile(path) and (location := locate(path)).corpus:
            known[location.id] = location
    return known


def _history(id: str, rows: Sequence[Row], location: Location | None) -> ReproHistory:
    if not location:
        return ReproHistory(id, _lines(id, Record(), rows))
    try:
        repro = location.load()
        record = load_record(repro)
        program = _opening_of(repro.path)
    except Fault as fault:
        return ReproHistory(id, _lines(id, Record(), rows), f"Its record cannot be shown: {fault}")
    lines = _lines(id, record, rows)
    history = "\n".join(
        line
        for (target, flags), entries in record.timelines().items()
        for line in (
            f"on {' '.join([target, *flags])}",
            *(f"  {t}" for t in history_lines(entries)),
        )
    )
    about = (repro.summary, repro.issues, repro.tags, proof_of(repro, record))
    return ReproHistory(id, lines, *about, program, history)


def _opening_of(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(_LONGEST_PROGRAM)
        return without_secrets(text) + ("\n[The rest is left out.]" if file.read(1) else "")


def _lines(id: str, record: Record, rows: Sequence[Row]) -> list[VariantLine]:
    lines = {}
    for target, flags in sorted({*record.variants(), *(row.key[1:] for row in rows)}):
        named = [] if target == str(NO_TARGET) else [target]
        command = command_line("run", id, targets=named, flags=flags)
        lines[target, flags] = VariantLine(target, flags, command)
    for entry in record.entries:
        lines[entry.variant].cells[entry.version.name] = _recorded(entry)
    for row in rows:
        line = lines[row.key[1:]]
        line.cells[row.result.iree] = _evaluated(row)
        line.statuses.add(row.label)
    variants = [line for line in lines.values() if line.flags or ":" in line.target]
    for line in variants if len(variants) < len(lines) else ():
        line.minor = not any(cell.finding for cell in line.cells.values())
    return list(lines.values())


def _recorded(entry: Entry) -> Cell:
    kind, mark, words = _look(entry)
    chip = f" on {entry.chip}" if entry.chip else ""
    age = ", from an earlier text of the repro" if entry.outdated else ""
    return Cell(kind, mark, f"Recorded{chip}{age}: {words}.", entry.diagnosis)


def _evaluated(row: Row) -> Cell:
    result = row.result
    kind, mark, words = _look(result)
    boundary = str(row.boundary) if row.boundary else ""
    status = "; ".join(filter(None, [row.label, row.reason, boundary]))
    text = f"This run on {result.target}: {words}. Status: {status}."
    return Cell(
        kind, mark, text, result.diagnosis, command_to_reproduce([row]), row.status.fails_the_run
    )


def _look(seen: Entry | Result) -> tuple[str, str, str]:
    """A cell's CSS classes, its mark and its words."""
    kind, mark, words = _look_of_outcome(seen.outcome, seen.reproduced, seen.ran)
    if seen.emulated:
        return f"{kind} emulated", mark, f"{words}, on the emulator"
    return kind, mark, words


def _look_of_outcome(outcome: Outcome, reproduced: bool, ran: bool) -> tuple[str, str, str]:
    if outcome is Outcome.UNSUPPORTED:
        return "void", "-", "unsupported"
    if outcome is Outcome.PASS:
        return ("pass", "✓", "pass, matches torch") if ran else ("built", "·", "pass, not compared")
    if reproduced:
        return "bug", LETTERS[outcome], f"{outcome}, the described bug"
    return "other", LETTERS[outcome].lower(), f"{outcome}, not the described bug"
