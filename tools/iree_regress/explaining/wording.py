"""An explanation in words, for a terminal."""

import shlex
from collections.abc import Iterator, Sequence

from iree_regress.evaluation.result import Result
from iree_regress.explaining.finding import Explanation, Finding, Workaround
from iree_regress.failures.failure import EMULATED
from iree_regress.recognising.known_bugs import Match

_DIAGNOSIS_LINES = 4
_LONGEST_LINE = 240


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    source = explanation.source
    for result in explanation.others:
        yield f"{source} [{result.target} {result.iree}] {_verdict(result)}"
    for finding in explanation.findings:
        setting = " ".join(filter(None, [finding.target, finding.iree]))
        yield f"{source} {f'[{setting}] ' * bool(setting)}{finding.outcome}"
        yield from (f"  {line}" for line in _finding_lines(finding))
    yield from (f"note: {note}" for note in explanation.notes)


def _verdict(result: Result) -> str:
    if result.skip:
        return f"skipped: {result.skip}"
    if result.ran:
        return "matches the reference" + " (emulator)" * result.emulated
    return f"compiled, not run: {result.not_run}" if result.not_run else "compiled, not run"


def _finding_lines(finding: Finding) -> Iterator[str]:
    said = [line for line in finding.failure.diagnosis.splitlines() if line != EMULATED]
    yield from (line[:_LONGEST_LINE] for line in said[:_DIAGNOSIS_LINES])
    yield from [EMULATED] * finding.failure.emulated
    yield from _section("where", _where(finding))
    known = [match for match in finding.matches if not match.ruled_out]
    for match in known:
        yield from _section("known" if match.sure else "maybe", _match_lines(match))
    if not known:
        yield from _section("known", ["no repro of the corpus fits"])
    for match in finding.matches[len(known) :]:
        yield from _section("not", [f"{match.bug.repro.id}: {match.reasons[-1]}"])
    yield from _section("try", list(map(_workaround, finding.workarounds)))
    yield from (line for note in finding.notes for line in _section("note", note.splitlines()))


def _section(label: str, lines: Sequence[str]) -> Iterator[str]:
    return (f"{f'{label}:' * (not n):<7}{line}" for n, line in enumerate(lines))


def _where(finding: Finding) -> list[str]:
    if not finding.where:
        return ["not found"]
    together = [f"It fails only in this group of {len(finding.group)} ops:"] * bool(finding.group)
    return [str(finding.where), *together, *(f"  {place}" for place in finding.group)]


def _match_lines(match: Match) -> list[str]:
    repro = match.bug.repro
    fix = f"fixed in {match.fixed_in}" if match.fixed_in else "no release is known to fix it"
    certainty = f"{'sure' if match.sure else 'not sure'}: {'; '.join(match.reasons)}"
    return list(filter(None, [f"{repro.id}, {fix}", repro.summary, *repro.issues, certainty]))


def _workaround(way: Workaround) -> str:
    change = f"IREE {way.iree}" if way.iree else shlex.join(way.flags)
    if not way.ran_on:
        return f"{change}: the whole program compiles; no values were compared"
    emulated = " (emulator)" * (way.ran_on == "emulator")
    return f"{change}: the whole program matches the reference{emulated}"
