"""Which toolchains `add` tries, in which order, and which it sweeps."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from iree_regress.adding.report.versions import ReportedVersion, day_of, nearest_first
from iree_regress.system.faults import Fault
from iree_regress.toolchain import index
from iree_regress.toolchain.releases import RELEASES, is_nightly
from iree_regress.toolchain.selection import select_toolchains
from iree_regress.toolchain.toolchain import Toolchain

NEAREST = 3
NIGHTLY_DISTANCE = timedelta(days=7)


@dataclass(frozen=True)
class SearchOrder:
    swept: list[Toolchain]
    """Oldest first."""
    near: list[Toolchain]
    """The reported one, its neighbours, and the installed one."""
    far: list[Toolchain]
    is_dated: bool
    """The report has a version or a date, so it is known which releases are near it."""
    of_its_time: list[Toolchain]
    """Those on which a failure that the report does not quote may be taken for its bug."""
    stand_in: Toolchain | None = None
    """The nearest one, where --iree leaves out every release of the report's time."""
    is_named: bool = False
    """The user named them, so each is tried."""
    nightly_day: date | None = None
    """If no release shows the bug, the nightlies of this day are tried."""


def sweep_range(specs: Sequence[str]) -> list[Toolchain]:
    """By default every release. The installed one stands in for its own, to spare a download."""
    chosen = {toolchain.version: toolchain for toolchain in select_toolchains(specs or ["all"])}
    with suppress(Fault):
        installed = Toolchain.installed()
        if installed.version in chosen or (not specs and installed.version.published):
            chosen[installed.version] = installed
    return [chosen[version] for version in sorted(chosen)]


def search_order(
    swept: list[Toolchain], reported: ReportedVersion, day: date | None, *, bounded: bool
) -> SearchOrder:
    by_version = {toolchain.version: toolchain for toolchain in swept}
    ordered = [by_version[v] for v in nearest_first(list(by_version), reported, day)]
    is_dated = bool(reported.version or day)
    near = ordered[: NEAREST if is_dated else 1]
    version = reported.version
    if version and not bounded and is_nightly(version) and version > RELEASES[0]:
        near.insert(0, by_version.get(version) or Toolchain.release(version))
    near += [toolchain for toolchain in swept if toolchain.local]
    near = list(dict.fromkeys(near))
    far = [toolchain for toolchain in ordered if toolchain not in near]
    nearest = nearest_first([*{*RELEASES, *by_version}], reported, day)[:NEAREST]
    of_its_time = [
        toolchain
        for toolchain in near
        if toolchain.version in (*nearest, version) or not toolchain.version.published
    ]
    if not is_dated:
        of_its_time = swept if bounded else near
    stand_in = None if of_its_time else near[0]
    nightly_day = None if bounded or version else day
    return SearchOrder(swept, near, far, is_dated, of_its_time, stand_in, bounded, nightly_day)


def nightlies_around(day: date) -> list[Toolchain]:
    """The last one up to that day, and the next, which has that day's commits."""
    first_undated = next(release for release in RELEASES if not release.dated)
    listed = index.nightlies(dated=day < (day_of(first_undated) or day))
    close = [v for v in listed if abs((day_of(v) or date.min) - day) <= NIGHTLY_DISTANCE]
    if not close:
        raise Fault("the nightly page lists none so close to that day")
    return list(map(Toolchain.release, nearest_first(close, ReportedVersion(), day)[:2]))
