"""The version that a report names, and the releases nearest to it."""

import itertools
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from iree_regress.adding.sources.material import ReportText
from iree_regress.toolchain.releases import COMMITS, CUT_ON, RELEASES
from iree_regress.toolchain.versions import Version

_VERSION = r"(?<![\d.])(20\d{6}\.\d+|[2-9]\.\d+\.\d+(?:rc\d{8})?)(?!\.?\d)"
_SERIES = re.compile(r"(?<![\d.])(?:2\.9|3\.\d\d?)(?!\.?\d)")
_COMMIT = r"\b(?=[0-9a-f]*[a-f])(?=[0-9a-f]*\d)([0-9a-f]{7,40})\b"
_SECTION = re.compile(r"Version information\W*?\n(.*?)(?:\n#|\nAdditional context|\Z)", re.DOTALL)
_OTHER_SOFTWARE = re.compile(r"(?i)(python|torch|rocm|onnx|turbine|jax|cuda|llvm|numpy)\S*\W+\S+")
_NAMED_VERSION = re.compile(
    rf"(?i)(?:iree[-_ ](?:base[-_])?compiler?(?: version)?|candidate|\biree(?: version| release)?)"
    rf"[-\s=:`*]+v?{_VERSION}"
)
_NAMED_COMMIT = re.compile(
    rf"(?i)(?:/iree/(?:commit|tree)/|\biree(?: commit| at|@)[\s:`]*){_COMMIT}"
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_ISO_DAY = re.compile(r"(?<![\w/.-])20\d\d-\d\d-\d\d(?![\d/.-])")
_POSTED = re.compile(
    r"(?m)(?:^|(?:opened|commented|issue)(?: on)?\s)([A-Z][a-z]{2}) (\d\d?)(?:, 20| ')(\d\d)\b"
)


@dataclass(frozen=True)
class ReportedVersion:
    version: Version | None = None
    commit: str = ""

    def __str__(self) -> str:
        return str(self.version or (f"commit {self.commit}" if self.commit else "not given"))


def find_version(texts: Sequence[ReportText]) -> ReportedVersion:
    """The bug form's own field comes before a mention in passing."""
    for text in texts:
        field = _SECTION.search(text.content)
        section = _OTHER_SOFTWARE.sub("", field[1][:2000]) if field else ""
        version = re.search(_VERSION, section) or _NAMED_VERSION.search(text.content)
        commit = re.search(_COMMIT, section)
        if version and (re.search(_VERSION, section) or not commit):
            return ReportedVersion(Version.parse(version[1]))
        if not commit and (series := _SERIES.search(section)):
            return ReportedVersion(Version.parse(f"{series[0]}.0"))
        if commit := commit or _NAMED_COMMIT.search(text.content):
            return of_commit(commit[1])
    return ReportedVersion()


def find_day(texts: Sequence[ReportText]) -> date | None:
    """When a pasted page says that its first post was made."""
    if texts and (found := _POSTED.search(texts[0].content)):
        month, day, year = found.groups()
        with suppress(ValueError):
            return date(2000 + int(year), _MONTHS.index(month) + 1, int(day))
    header = texts[0].content.partition("```")[0].split("\n", 6)[:6] if texts else []
    if found := _ISO_DAY.search("\n".join(header)):
        with suppress(ValueError):
            return date.fromisoformat(found[0])
    return None


def of_commit(commit: str) -> ReportedVersion:
    release = next((r for r in RELEASES if COMMITS[r.name].startswith(commit)), None)
    return ReportedVersion(release, "" if release else commit)


def day_of(version: Version) -> date | None:
    written = re.search(r"20\d{6}", version.name)
    with suppress(ValueError, KeyError):
        return date.fromisoformat(written[0] if written else CUT_ON[version.name])
    return None


def nearest_first(
    versions: Sequence[Version], reported: ReportedVersion, day: date | None
) -> list[Version]:
    """Outwards from the report, to both sides in turn; newest first if nothing places it."""
    day = (reported.version and day_of(reported.version)) or day
    ordered = sorted(versions)
    if day:
        older = [version for version in ordered if (day_of(version) or date.max) <= day]
    else:
        older = [v for v in ordered if not reported.version or v <= reported.version]
    newer = [version for version in ordered if version not in older]
    return [v for pair in itertools.zip_longest(reversed(older), newer) for v in pair if v]
