"""golden/NAME.json: a repro's result on every release and target."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import msgspec

from iree_regress.evaluation.result import Result
from iree_regress.execution.executor import EMULATOR
from iree_regress.failures.failure import Mismatch, Outcome
from iree_regress.failures.fingerprint import Fingerprint
from iree_regress.records import format_1
from iree_regress.repro.repro import Repro
from iree_regress.system import formats
from iree_regress.system.faults import Fault
from iree_regress.toolchain.releases import RELEASES, is_release
from iree_regress.toolchain.versions import Version

FORMAT = 2

Variant = tuple[str, tuple[str, ...]]
"""A target as requested, and the extra flags."""


@dataclass(frozen=True)
class Entry:
    version: Version
    target: str
    """As requested."""
    flags: tuple[str, ...]
    fingerprint: Fingerprint
    chip: str = ""
    ran_on: str = ""
    not_run: bool = False
    """There was nothing to execute the module on."""
    diagnosis: str = ""
    outdated: bool = False
    """Made from an earlier text of the repro."""
    commit: str = ""
    """Of a source build."""
    after: Version | None = None
    """Of a recorded build: the release that it follows. Once a later one is recorded, the build
    is only evidence."""

    @classmethod
    def of(cls, result: Result) -> Self:
        fails = result.outcome.is_failure
        return cls(
            _of_commit(result.recorded_under) if result.recorded_under else Version.of(result.iree),
            result.requested,
            result.flags,
            result.fingerprint if fails else Fingerprint(result.outcome, result.reproduced),
            result.target.partition(":")[2],
            result.ran_on,
            bool(result.not_run) and _has_a_module(result.outcome),
            _summary(result.diagnosis),
            commit=result.recorded_under,
        )

    @property
    def variant(self) -> Variant:
        return self.target, self.flags

    @property
    def outcome(self) -> Outcome:
        return self.fingerprint.outcome

    @property
    def reproduced(self) -> bool:
        return self.fingerprint.reproduced

    @property
    def ran(self) -> bool:
        return bool(self.ran_on)

    @property
    def emulated(self) -> bool:
        return self.ran_on == EMULATOR

    @property
    def executed(self) -> bool:
        return self.ran or self.outcome.needs_device

    @property
    def headline(self) -> str:
        return self.diagnosis.partition("\n")[0]

    @property
    def evidence(self) -> int:
        """A device's entry outranks the emulator's, and that one an entry that was not run."""
        return 1 if self.emulated else 2 if self.executed else 0


@dataclass(frozen=True)
class Record:
    digest: str = ""
    entries: tuple[Entry, ...] = ()
    """By variant, and oldest first within one."""
    seconds: float = 0.0
    """Roughly what one compile costs, to start long jobs first and to balance shards."""
    path: Path | None = field(default=None, compare=False)
    builds: tuple[Entry, ...] = ()
    """By variant, and in the order of their recording within one."""
    mutated: bool = False
    """`lint --mutate` has shown that the CHECK lines of this text can fail."""

    @property
    def all_entries(self) -> tuple[Entry, ...]:
        return (*self.entries, *self.builds)

    @property
    def newest_release(self) -> Version:
        """Of those that this package or this record knows."""
        return max([RELEASES[-1], *(e.version for e in self.entries if is_release(e.version))])

    def current_builds(self) -> dict[Variant, Entry]:
        """The last one of each variant, unless a release has been recorded that came after it."""
        return {
            variant: build
            for variant, build in {build.variant: build for build in self.builds}.items()
            if build.after
            and not any(
                is_release(entry.version) and entry.version > build.after
                for entry in self.variant(*variant)
            )
        }

    def variant(self, target: str, flags: tuple[str, ...] = ()) -> list[Entry]:
        return [entry for entry in self.entries if entry.variant == (target, flags)]

    def variants(self) -> dict[Variant, list[Entry]]:
        groups = itertools.groupby(self.entries, lambda entry: entry.variant)
        return {variant: list(group) for variant, group in groups}

    def timelines(self) -> dict[Variant, list[Entry]]:
        """As `variants`, with each build behind the release that it follows."""
        entries = sorted(self.all_entries, key=lambda e: (e.variant, e.after or e.version))
        return Record(entries=tuple(entries)).variants()

    def to_text(self) -> str:
        """A line for each run of releases with the same result, so that a diff reads well."""
        lines = []
        for shared, group in itertools.groupby(self.entries, _to_json):
            versions = [entry.version.name for entry in group]
            lines.append(shared | {"iree": versions})
        head = {"format": FORMAT, "digest": self.digest, "seconds": self.seconds}
        head |= {"mutated": True} if self.mutated else {}
        fields = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in head.items())
        lists = {"entries": lines, "builds": list(map(_to_json, self.builds))}
        blocks = (
            f'  "{key}": [' + ",".join(f"\n    {json.dumps(row)}" for row in rows) + "\n  ]"
            for key, rows in lists.items()
            if rows or key == "entries"
        )
        return "{\n" + fields + ",\n".join(blocks) + "\n}\n"


class _Line(msgspec.Struct, omit_defaults=True):
    """The entries of several releases, as the file has them."""

    target: str
    flags: tuple[str, ...]
    outcome: Outcome
    chip: str = ""
    reproduced: bool = False
    ran: bool = False
    ran_on: str = ""
    not_run: bool = False
    failing: tuple[str, ...] = ()
    bugs: tuple[int, ...] = ()
    signature: str = ""
    failing_pass: str = ""
    mismatches: dict[str, Mismatch] = {}
    assertion: str = ""
    quoted: bool | None = None
    diagnosis: str = ""
    outdated: bool = False
    iree: tuple[str, ...] = ()
    commit: str = ""
    after: str = ""


class _File(msgspec.Struct):
    format: int
    digest: str
    seconds: float
    entries: list[_Line]
    builds: list[_Line] = []
    mutated: bool = False


def in_order(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    return tuple(sorted(entries, key=lambda entry: (entry.variant, entry.version)))


def load_record(repro: Repro) -> Record:
    """Empty for a loose file, and for a repro that was never recorded."""
    path = repro.golden(".json")
    if not path or not path.exists():
        return Record(path=path)
    try:
        file = formats.decode(path.read_bytes(), _File, FORMAT, path)
        lines = [_from_format_1(line) if file.format == 1 else line for line in file.entries]
        builds = tuple(map(_build, file.builds))
        entries = in_order(_distinct(lines, path))
        return Record(file.digest, entries, file.seconds, path, builds, file.mutated)
    except ValueError as error:
        raise Fault(
            f"{path} is not a record ({error}): restore it, or delete it and record"
        ) from None


def check_reference_is_there(repro: Repro, record: Record) -> None:
    """Without it the repro would only be compiled, and pass whatever its values are."""
    if repro.references or not (values := repro.golden(".npz")):
        return
    compared = (Outcome.PASS, Outcome.CHECK, Outcome.WRONG)
    if values.exists() or any(
        e.ran and e.outcome in compared and not e.outdated for e in record.all_entries
    ):
        raise Fault(
            f"{repro.path}: golden/ shows that it had a reference, and there is no "
            f"{repro.path.stem}.py or REFERENCE line now. Restore it; to drop it on purpose, "
            f"delete {values.with_suffix('')}.json and .npz, and record again"
        )


def _distinct(lines: list[_Line], path: Path) -> Iterable[Entry]:
    """A merge may leave a release in two lines, and then neither can be trusted."""
    found: dict[tuple[Variant, Version], tuple[int, Entry]] = {}
    for number, line in enumerate(lines, 1):
        for entry in _entries(line):
            first, other = found.setdefault((entry.variant, entry.version), (number, entry))
            if other != entry:
                raise Fault(
                    f"{path}: entries {first} ({other.outcome}) and {number} ({entry.outcome}) "
                    f"are both for {' '.join([entry.target, *entry.flags])} on {entry.version}, "
                    "and disagree: take that release out of both, and record it again"
                )
    return [entry for _, entry in found.values()]


def _entries(line: _Line) -> Iterator[Entry]:
    if not line.iree:
        raise ValueError("an entry names no release in `iree`")
    return (_entry(line, Version.parse(name)) for name in line.iree)


def _build(line: _Line) -> Entry:
    if not (line.commit and line.after):
        raise ValueError("a build lacks `commit` or `after`")
    entry = _entry(line, _of_commit(line.commit))
    return replace(entry, commit=line.commit, after=Version.parse(line.after))


def _of_commit(commit: str) -> Version:
    return Version.of(f"commit {commit[:12]}")


def _entry(line: _Line, version: Version) -> Entry:
    fingerprint = Fingerprint(
        line.outcome,
        line.reproduced,
        line.failing,
        line.bugs,
        line.signature,
        line.failing_pass,
        line.mismatches,
        line.assertion,
        line.quoted,
    )
    ran_on = line.ran_on or (format_1.ran_on(line.target, line.chip) if line.ran else "")
    shared = (line.chip, ran_on, line.not_run, line.diagnosis, line.outdated)
    return Entry(version, line.target, line.flags, fingerprint, *shared)


def _to_json(entry: Entry) -> dict[str, Any]:
    line = _Line(
        entry.target,
        entry.flags,
        chip=entry.chip,
        ran=entry.ran,
        ran_on=entry.ran_on,
        not_run=entry.not_run,
        diagnosis=entry.diagnosis,
        outdated=entry.outdated,
        commit=entry.commit,
        after=entry.after.name if entry.after else "",
        **vars(entry.fingerprint),
    )
    data: dict[str, Any] = msgspec.to_builtins(line)
    return data


def _from_format_1(line: _Line) -> _Line:
    failures = format_1.failures_in(line.outcome, line.failing, line.diagnosis)
    parsed = Fingerprint.of(line.outcome, failures if line.outcome.is_failure else ())
    on_gpu = line.target.partition(":")[0] not in ("cpu", "none")
    return msgspec.structs.replace(
        line,
        not_run=on_gpu and not line.ran and _has_a_module(line.outcome),
        failing_pass=parsed.failing_pass,
        mismatches=parsed.mismatches,
    )


def _has_a_module(outcome: Outcome) -> bool:
    return outcome in (Outcome.PASS, Outcome.CHECK)


def _summary(diagnosis: str) -> str:
    """The first lines, without the paths of the machine that recorded them."""
    lines = [line[:240] for line in diagnosis.splitlines()[:2]]
    return re.sub(r"""(?<![\w.:/])/(?:[^\s/'"`]+/)+""", "", "\n".join(lines))
