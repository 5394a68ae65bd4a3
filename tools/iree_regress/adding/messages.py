"""What `add` prints: its guesses, what it tried, and the verdict."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from iree_regress.adding.matching import Evidence
from iree_regress.adding.report.failure import ReportedFailure
from iree_regress.adding.report.guesses import Guesses, Overrides
from iree_regress.adding.report.programs import ProgramKind
from iree_regress.adding.search import BugSearch, Reproduction
from iree_regress.adding.search_order import SearchOrder, sweep_range
from iree_regress.adding.setups import Setup, can_run, targets_of
from iree_regress.adding.sweep import is_emulated
from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome
from iree_regress.records.ranges import history_lines, version_ranges
from iree_regress.records.record import Entry, Record
from iree_regress.system.safe_text import one_line
from iree_regress.system.suggestions import command_line
from iree_regress.toolchain.releases import RELEASES
from iree_regress.toolchain.targets import FAMILIES
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version

_EMULATED = " (on the MI300 emulator, not on a GPU)"
_LONGEST_LINE = 1000
_MOST_CALLS = 4
_KINDS = {
    ProgramKind.PROGRAM: "",
    ProgramKind.DUMP: " (an IR dump)",
    ProgramKind.DISPATCH: " (a kernel without its executable, which only iree-opt takes)",
}


def guess_lines(guesses: Guesses, overrides: Overrides, near: Sequence[Toolchain]) -> Iterator[str]:
    rows = [("name", guesses.id), ("issue", guesses.issue or "not known; --issue URL cites one")]
    for number, candidate in enumerate(guesses.programs, 1):
        rows.append((f"program {number}", candidate.origin + _KINDS[candidate.kind]))
    rows += [("python", file.origin) for file in [*guesses.python, *guesses.scripts]]
    for command in guesses.commands:
        rows.append(("command", str(command)))
        if command.tool != "iree-opt":
            words = [", ".join(map(str, targets_of(command, overrides)))]
            words += ["vmvx first"] * ("vmvx" in command.backends)
            words += [f"reported on {command.chip}"] * bool(command.chip)
            words += [f"{command.devices} devices"] * (command.devices > 1)
            others = [name for name in command.backends if name not in (*FAMILIES, "vmvx")]
            words += [f"there is no target for {name}" for name in others]
            rows.append(("  target", "; ".join(words)))
        rows += [("  left out", f"{flag} (not known to be harmless)") for flag in command.refused]
    for call in guesses.calls[:_MOST_CALLS]:
        inputs = [*map(str, call.inputs), *(f"{text} (not read)" for text in call.unread)]
        rows.append(("call", f"{call.function or 'its function'}({', '.join(inputs)})"))
        rows += [("  expected", str(value)) for value in call.expected]
    own = guesses.own
    rows += [("reference", str(own.reference))] * bool(own.reference)
    kept = ", ".join(dict.fromkeys(line.name for line in own.header.directives))
    rows += [("kept", f"its own {kept} lines")] * bool(kept)
    rows += [("left out", text) for text in own.left_out]
    rows += [("error", str(guesses.failure)), ("version", str(guesses.reported))]
    rows.append(("tried first", ", ".join(toolchain.version.name for toolchain in near)))
    rows += [("missing", text) for text in guesses.missing]
    return (f"{label + ':':<13}{one_line(text)[:_LONGEST_LINE]}" for label, text in rows)


def no_program(guesses: Guesses) -> list[str]:
    if guesses.needs_trust and not guesses.programs:
        return [
            "nothing was added: its program would come from running the report's Python.",
            "Read that code, and if it is safe to run, repeat the command with --trust.",
        ]
    if guesses.programs:
        cause = "its only IR is a kernel without its executable, which iree-compile does not take"
    else:
        cause = "the source holds no program"
    advice = "Fetch what is listed as missing" if guesses.missing else "Get one from the reporter"
    return [f"nothing was added: {cause}.", f"{advice}, and give it with --program FILE."]


def nothing_to_compare(cause: str) -> list[str]:
    return [
        "nothing was added: the report is of wrong values, and there are no right ones to compare.",
        f"It would be compile-only: {cause}.",
    ]


def not_reproduced(
    search: BugSearch,
    guesses: Guesses,
    setups: Sequence[Setup],
    toolchains: SearchOrder,
    uncompared: str,
) -> Iterator[str]:
    if search.doubted:
        yield "nothing was added: no failure is surely the reported one. Tried:"
    else:
        yield "nothing was added: the reported failure does not reproduce in what was tried:"
    yield from _attempts(search)
    for doubt, results in search.doubted.items():
        versions = version_ranges(Version.of(result.iree) for result in results)
        yield f"The {results[0].outcome} on {versions} may be another bug: {doubt}."
    if not_tried := list(dict.fromkeys(_not_tried(search, guesses, setups, toolchains))):
        yield "Not tried:"
        yield from (f"  {one_line(text)[:_LONGEST_LINE]}" for text in not_tried)
    if uncompared:
        yield f"No values were compared: {uncompared}."
    yield "--error TEXT accepts another failure, and --guard keeps a program that passes."


def _not_tried(
    search: BugSearch, guesses: Guesses, setups: Sequence[Setup], toolchains: SearchOrder
) -> Iterator[str]:
    results = [result for results in search.tried.values() for result in results]
    tried = {Version.of(result.iree) for result in results}
    if others := [version for version in RELEASES if version not in tried]:
        why = "--iree leaves them out" if toolchains.is_named else "they are far from the report"
        yield f"the releases {version_ranges(others)}: {why}"
    if search.failure.may_need_a_call or search.failure.concerns_values:
        if not any(setup.draft.call or setup.draft.reference for setup in setups):
            yield "a call of the module: it needs the cpu target, and tensors or scalars as inputs"
        elif not any(setup.call and not setup.call.is_made_up for setup in setups):
            yield "the reporter's own inputs: none that fit the program were found"
        for result in (result for result in results if result.not_run):
            yield f"a run on {result.requested}: {result.not_run}"
        for setup in (setup for setup in setups if not can_run(setup.draft)):
            yield f"a run of {setup}: these flags give no module that every machine can run"
    for command in guesses.commands:
        yield from (f"the flag {flag}: --flag gives it" for flag in command.refused)
        lacking = (name for name in command.backends if name not in (*FAMILIES, "vmvx"))
        yield from (f"a run on {name}, for which there is no target" for name in lacking)
    yield from (f"the flag {flag} on releases that lack it" for flag in search.dropped_flags)
    yield from guesses.own.left_out
    yield from guesses.missing


def reproduction(found: Reproduction, failure: ReportedFailure) -> Iterator[str]:
    yield f"reproduced on IREE {found.toolchain.version}: {found.setup}"
    yield f"  {found.result.headline[:300]}{_EMULATED * is_emulated(found.result)}"
    yield f"  BUG: {found.setup.draft.bugs[0]}"
    if found.evidence is not Evidence.QUOTED and failure.text.strip():
        yield "  The report has no such message: check that this is its bug."


def _attempts(search: BugSearch) -> Iterator[str]:
    def kind(result: Result) -> str:
        return str((result.fingerprint.bug, result.skip, result.ran_on))

    for setup, results in search.tried.items():
        yield f"  {setup}"
        for _, group in itertools.groupby(sorted(results, key=kind), kind):
            alike = list(group)
            first = alike[0].headline.removeprefix("error: ")[:150]
            remark = first or (
                "has the right values" if alike[0].ran else "no values were compared"
            )
            remark += _EMULATED * is_emulated(alike[0])
            versions = version_ranges(Version.of(result.iree) for result in alike)
            yield f"    {versions}: {alike[0].outcome}: {remark}"
    yield from (f"  not available: {text}" for text in search.unavailable)


def history(record: Record) -> Iterator[str]:
    for (target, _), entries in record.timelines().items():
        yield f"on {target}"
        yield from (f"  {line}" for line in history_lines(entries))


def verdict(record: Record) -> str:
    histories = {target: entries for (target, _), entries in record.timelines().items()}
    states = {
        target: _state_of_bug(entries)
        for target, entries in histories.items()
        if any(e.reproduced for e in entries)
    }
    if not states:
        passes = (entry.version for entry in record.all_entries if entry.outcome is Outcome.PASS)
        return f"it passes on {version_ranges(passes)}, so it is a guard"
    if len(set(states.values())) == 1 and len(states) == len(histories):
        return next(iter(states.values()))
    return "; ".join(f"on {target} {state}" for target, state in states.items())


def without_a_release(record: Record, path: Path) -> Iterator[str]:
    if not record.entries:
        [newest] = sweep_range([RELEASES[-1].name])
        command = command_line("history", path, options=["--iree", newest.spec, "--record"])
        yield f"No release was tried. To record the newest: {command}"


def _state_of_bug(entries: Sequence[Entry]) -> str:
    last = max(index for index, entry in enumerate(entries) if entry.reproduced)
    bad, later = entries[last], entries[last + 1 :]
    if not later:
        return f"still open on {bad.version}{_EMULATED * bad.emulated}"
    passes = (e for e in later if e.outcome is Outcome.PASS)
    if good := next((e for e in passes if e.ran or not bad.outcome.needs_device), None):
        where = _EMULATED * (bad.emulated and good.emulated)
        return f"fixed between {bad.version} and {good.version}{where}"
    return (
        f"last seen on {bad.version}, but no later release passes "
        f"({later[-1].version}: {later[-1].outcome})"
    )
