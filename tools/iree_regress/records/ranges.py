"""Consecutive releases with the same result, as one range."""

import itertools
from collections.abc import Iterable, Sequence

from iree_regress.failures.failure import Outcome
from iree_regress.records.record import Entry
from iree_regress.toolchain.releases import RELEASES
from iree_regress.toolchain.versions import Version


def span(first: Version, last: Version) -> str:
    return first.name if first.name == last.name else f"{first}..{last}"


def version_ranges(versions: Iterable[Version]) -> str:
    """Such as `3.1.0..3.4.0, 3.9.0`, where no release inside a range is left out."""
    chosen = set(versions)
    builds = sorted(version for version in chosen if not version.published)
    runs = itertools.groupby(sorted({*RELEASES, *chosen} - {*builds}), chosen.__contains__)
    groups = [list(group) for included, group in runs if included]
    return ", ".join([*(span(group[0], group[-1]) for group in groups), *map(str, builds)])


def history_lines(history: Sequence[Entry]) -> list[str]:
    def sameness(entry: Entry) -> object:
        return entry.fingerprint.bug, entry.reproduced, entry.ran_on, entry.commit

    lines = []
    for _, group in itertools.groupby(history, sameness):
        entries = list(group)
        last = entries[-1]
        if last.outcome is Outcome.PASS and not last.diagnosis:
            remark = "matches torch" if last.ran else "not run"
        else:
            mark = "[reproduced] " if last.reproduced else ""
            remark = mark + last.diagnosis.partition("\n")[0][:110]
        places = [*(entry.chip for entry in entries if entry.chip), *["emulator"] * last.emulated]
        chips = ", ".join(dict.fromkeys(places))
        where = f" ({chips})" if chips and last.outcome is not Outcome.UNSUPPORTED else ""
        releases = version_ranges(entry.version for entry in entries)
        lines.append(f"{releases:<28} {last.outcome:<11} {remark}{where}")
    return lines
