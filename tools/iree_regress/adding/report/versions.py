"""The version that a report names, and the releases nearest to it."""

import itertools
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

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
_CALLED_BAD = re.compile(
    rf"(?i)\b(?:fail(?:s|ed|ing)?|br(?:oken?|eaks)|crash(?:es)?|hangs|wrong|bad|regress\w{{0,4}})"
    rf"(?: (?:in|on|with|since|at|version|release))*+[\s:`*]++v?{_VERSION}"
)
CLAUSE_END = re.compile(r"(?i)(\n|[.,;]\s|[()]|\b(?:but|while|whereas|however|although|and)\b)")
_GOOD = re.compile(
    r"(?i)\b(?:no longer|any ?more|fix(?:ed|es)?|resolved|gone|good|fine|ok(?:ay)?|work(?:s|ed|ing)"
    r"|pass(?:es|ed)|succe\w{1,9}|correctly|compiles"
    r"|(?:not|n.t|cannot) (?:repro\w{0,6}|happen|occur|present|seen?|seeing))\b"
)
_NOT_SO = re.compile(
    r"(?i)(?:\bnot|n.t|\bnever|\bno longer|\bstopped) (?:yet |been )?"
    r"(?:fixed|resolved|gone|good|fine|work|pass|succe|compile)"
    r"|\bstill (?:fail|happen|crash|broken)"
)
# A release may be built a little after the day on which its candidates were reported.
_RELEASE_LAG = timedelta(days=45)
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


def find_version(texts: Sequence[ReportText], day: date | None = None) -> ReportedVersion:
    """The bug form's own field comes before a mention in passing. `day` is that of the report."""
    for text in texts:
        content = _without_good_versions(text.content, day)
        field = _SECTION.search(content)
        section = _OTHER_SOFTWARE.sub("", field[1][:2000]) if field else ""
        version = re.search(_VERSION, section) or _NAMED_VERSION.search(content)
        commit = re.search(_COMMIT, section)
        if version and (re.search(_VERSION, section) or not commit):
            return ReportedVersion(Version.parse(version[1]))
        if not commit and (series := _SERIES.search(section)):
            return ReportedVersion(Version.parse(f"{series[0]}.0"))
        if commit := commit or _NAMED_COMMIT.search(content):
            return of_commit(commit[1])
        if named := [name for name in _CALLED_BAD.findall(content) if name in COMMITS]:
            return ReportedVersion(Version.parse(named[0]))
    return ReportedVersion()


def says_it_works(clause: str) -> bool:
    return bool(_GOOD.search(clause) and not _NOT_SO.search(clause))


def _without_good_versions(text: str, day: date | None) -> str:
    """Less each clause that calls a version good or fixed, or names one from long after `day`."""

    def is_good(clause: str) -> bool:
        versions = re.findall(_VERSION, clause)
        days = (day_of(Version.parse(name)) for name in versions)
        if day and any(cut and cut > day + _RELEASE_LAG for cut in days):
            return True
        names_one = versions or (len(clause) < 1000 and re.search(_COMMIT, clause))
        return bool(names_one and says_it_works(clause))

    return "".join(clause for clause in CLAUSE_END.split(text) if not is_good(clause))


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
