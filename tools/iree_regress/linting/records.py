"""What a repro's record has to show."""

from collections.abc import Iterator
from pathlib import Path

from iree_regress.failures.failure import Outcome
from iree_regress.failures.fingerprint import same_bug
from iree_regress.records.outdated import to_measure
from iree_regress.records.proof import default_entries
from iree_regress.records.ranges import version_ranges
from iree_regress.records.record import Entry, Record
from iree_regress.repro.conditions import MACHINE_FEATURES, Context, holds
from iree_regress.repro.digests import repro_digest
from iree_regress.repro.directives import Directive
from iree_regress.repro.fixes import Fix
from iree_regress.repro.repro import Repro
from iree_regress.system.suggestions import command_line
from iree_regress.toolchain.releases import is_release
from iree_regress.toolchain.targets import Target


def record_problems(repro: Repro, record: Record) -> Iterator[str]:
    if not record.all_entries:
        command = command_line("history", repro.path, "--record")
        yield f"it has no record, so nothing shows that it can fail: {command}"
        return
    # Without a path, one command serves every repro of an edit in bulk.
    around = repro.corpus and Path.cwd().is_relative_to(repro.corpus)
    paths = [repro.corpus] if repro.corpus and not around else []
    command = command_line("history", *paths, "--record", "--outdated")
    if record.digest != repro_digest(repro):
        yield f"it was edited after it was recorded: {command}"
        return
    if needed := [v for (name, _), v in to_measure(record) if repro.plain == (name == "none")]:
        yield f"its record is from an earlier text on {version_ranges(needed)}: {command}"
        return
    matched = {number for entry in record.all_entries for number in entry.fingerprint.bugs}
    for number, line in enumerate(repro.named("BUG"), 1):
        if number not in matched:
            where = "release or build" if record.builds else "release"
            yield f"the BUG on line {line.line} matches on no recorded {where}: {line.value}"
    for line in repro.named("FIX"):
        yield from (f"the FIX on line {line.line} {text}" for text in _fix_problems(line, record))


def _fix_problems(line: Directive, record: Record) -> Iterator[str]:
    after = Fix.parse(line.value).after
    if after > record.newest_release:
        yield f"names {after}, and no such release is known: record it, or name an older one"
    entries = [entry for entry in record.entries if not entry.flags and _covers(line, entry)]
    for (target, _), own in Record(entries=tuple(entries)).variants().items():
        older = [entry for entry in own if entry.version <= after]
        later = [entry for entry in own if entry.version > after and is_release(entry.version)]
        if not later or not later[0].reproduced or later[0].outdated:
            continue
        # One bug may have hidden another.
        if not (older and older[-1].reproduced) or same_bug(
            later[0].fingerprint, older[-1].fingerprint
        ):
            yield (
                f"is not borne out: {later[0].version} still has the bug on {target}. "
                "Name the last release without the fix, or give the line a condition"
            )
    usual = [entry for entry in default_entries(record) if _covers(line, entry)]
    named = [entry for entry in usual if entry.version == after]
    failed = [entry for entry in (*entries, *record.builds) if entry.outcome.is_failure]
    only_on_main = any((e.after and e.after >= after) or e.version >= after for e in failed)
    if failed and named and not only_on_main and all(e.outcome is Outcome.PASS for e in named):
        last = max(entry.after or entry.version for entry in failed)
        yield f"names {after}, which passes already: the last release that fails is {last}"


def _covers(line: Directive, entry: Entry) -> bool:
    """The machine that made the entry is not known, so a condition on it is taken to hold."""
    family, _, chip = entry.target.partition(":")
    context = Context(Target(family, entry.chip or chip), entry.version)
    return entry.outcome is not Outcome.UNSUPPORTED and all(
        name in MACHINE_FEATURES or holds(name, context) for name in line.conditions
    )
