"""What `add` tells: its guesses, what it tried, and the verdict."""

import itertools
from collections.abc import Iterator, Sequence

from iree_regress.adding.complaint import Complaint
from iree_regress.adding.find_programs import Kind
from iree_regress.adding.reading import Overrides, Reading
from iree_regress.adding.reproducing import Reproduction, Search
from iree_regress.adding.setups import targets_of
from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome
from iree_regress.records.ranges import history_lines, version_ranges
from iree_regress.records.record import Entry, Record
from iree_regress.toolchain.targets import FAMILIES
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version

_KINDS = {
    Kind.PROGRAM: "",
    Kind.DUMP: " (an IR dump)",
    Kind.DISPATCH: " (a kernel without its executable, which only an iree-opt command can use)",
}


def guesses(reading: Reading, overrides: Overrides, near: Sequence[Toolchain]) -> Iterator[str]:
    rows = [("name", reading.id), ("issue", reading.issue or "not known; --issue URL cites one")]
    for number, candidate in enumerate(reading.candidates, 1):
        rows.append((f"program {number}", candidate.origin + _KINDS[candidate.kind]))
    rows += [("python", file.origin) for file in reading.python]
    for command in reading.commands:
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
    rows += [("error", str(reading.complaint)), ("version", str(reading.reported))]
    rows.append(("tried first", ", ".join(toolchain.version.name for toolchain in near)))
    rows += [("missing", text) for text in reading.missing]
    return (f"{label + ':':<13}{text}" for label, text in rows)


def lack(reading: Reading) -> list[str]:
    if reading.candidates:
        cause = "its only IR is a kernel without its executable, which iree-compile does not take"
    else:
        cause = "the source holds no program"
    advice = "Fetch what is listed as missing" if reading.missing else "Get one from the reporter"
    return [f"nothing was added: {cause}.", f"{advice}, and give it with --program FILE."]


def nothing_to_compare(cause: str) -> list[str]:
    return [
        "nothing was added: the report is of wrong values, and there are no right ones to compare.",
        f"It would be compile-only: {cause}.",
    ]


def failure(search: Search, uncompared: str) -> list[str]:
    return [
        "nothing was added: the reported failure does not reproduce. Tried:",
        *_attempts(search),
        *[f"No values were compared: {uncompared}."] * bool(uncompared),
        "--error TEXT accepts another failure, and --guard keeps a program that passes.",
    ]


def reproduction(found: Reproduction, complaint: Complaint) -> Iterator[str]:
    yield f"reproduced on IREE {found.toolchain.version}: {found.setup}"
    yield f"  {found.result.diagnosis.splitlines()[0][:300]}"
    yield f"  BUG: {found.setup.draft.bugs[0]}"
    if not found.by_message and complaint.text.strip():
        yield "  The report has no such message: check that this is its bug."


def _attempts(search: Search) -> Iterator[str]:
    def gist(result: Result) -> tuple[str, str]:
        return result.outcome, result.fingerprint.signature or result.skip

    for setup, results in search.tried.items():
        yield f"  {setup}"
        for _, group in itertools.groupby(sorted(results, key=gist), gist):
            alike = list(group)
            first = alike[0].diagnosis.partition("\n")[0].removeprefix("error: ")[:150]
            remark = first or ("matches torch" if alike[0].ran else "compiles; not run")
            versions = version_ranges(Version.of(result.iree) for result in alike)
            yield f"    {versions}: {alike[0].outcome}: {remark}"
    yield from (f"  not to be had: {text}" for text in search.unavailable)


def history(record: Record) -> Iterator[str]:
    for (target, _), entries in record.variants().items():
        yield f"on {target}"
        yield from (f"  {line}" for line in history_lines(entries))


def verdict(record: Record) -> str:
    lanes = {target: lane for (target, _), lane in record.variants().items()}
    told = {
        target: _fate(lane) for target, lane in lanes.items() if any(e.reproduced for e in lane)
    }
    if not told:
        return "it passes on every release that takes it, so it is a guard"
    if len(set(told.values())) == 1 and len(told) == len(lanes):
        return next(iter(told.values()))
    return "; ".join(f"on {target} {fate}" for target, fate in told.items())


def _fate(lane: Sequence[Entry]) -> str:
    last = max(index for index, entry in enumerate(lane) if entry.reproduced)
    bad, later = lane[last], lane[last + 1 :]
    if not later:
        return f"still open on {bad.version}"
    passes = (e for e in later if e.outcome is Outcome.PASS)
    if good := next((e for e in passes if e.ran or not bad.outcome.needs_device), None):
        return f"fixed between {bad.version} and {good.version}"
    return (
        f"last seen on {bad.version}, but no later release passes "
        f"({later[-1].version}: {later[-1].outcome})"
    )
