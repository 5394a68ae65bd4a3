"""The directives of an MLIR file that the user named, and the reference that lies beside it."""

import re
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path

from iree_regress.adding.report.trust import is_safe
from iree_regress.authoring.header import Header
from iree_regress.mlir import source
from iree_regress.repro.digests import files_used
from iree_regress.repro.directives import EXPRESSIONS, Directive
from iree_regress.repro.patterns import Symptom
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault

# The others run a command, or name a file or a package.
_HARMLESS = {
    "NO-FILECHECK",
    "ISSUE",
    "BUG",
    "EXPECT",
    "TARGETS",
    "DEVICES",
    "LIMIT",
    "ENTRY",
    "TIMEOUT",
    "TAGS",
}
_READ_BY_THE_COMPILER = re.compile(r"// *(-----$|expected-(error|warning|remark|note))")


@dataclass
class OwnDirectives:
    header: Header = field(default_factory=lambda: Header((), ()))
    """Those that the new repro keeps, but for BUG and REFERENCE lines."""
    bugs: tuple[Symptom, ...] = ()
    files: dict[str, Path] = field(default_factory=dict)
    """Those that the kept lines name, by their paths from the file's folder."""
    reference: Path | None = None
    is_plain_test: bool = False
    left_out: list[str] = field(default_factory=list)

    def value_of(self, name: str) -> str:
        return next((line.value for line in self.header.directives if line.name == name), "")


def read_own_directives(path: Path, *, trust: bool) -> OwnDirectives:
    own = OwnDirectives()
    if (beside := path.with_suffix(".py")).is_file():
        defined = re.findall(rb"(?m)^(?:def )?(inputs|reference|calls)\b", beside.read_bytes())
        own.reference = beside if b"calls" in defined or len(set(defined)) == 2 else None
        if not own.reference:
            own.left_out.append(f"{beside.name}, since it lacks inputs() or reference()")
    try:
        repro = Repro.load(path)
    except Fault as fault:
        own.left_out.append(f"its directives, since they cannot be read: {fault}")
        return own
    needs_comments = any(_READ_BY_THE_COMPILER.search(c) for _, c in source.scan(path).comments)
    kept = []
    for line in repro.directives:
        if line.name == "RUN" and needs_comments:
            own.left_out.append(f"RUN at line {line.line}: it needs comments that are not kept")
        elif not (trust or _is_harmless(line)):
            own.left_out.append(f"{line.name} at line {line.line}: --trust keeps it")
        elif line.name == "REFERENCE" and not line.conditions:
            own.reference = path.parent / line.value
        else:
            kept.append(line)
    header = replace(Header.of(repro, None, ()), directives=tuple(kept), home=None)
    own.bugs = tuple(Symptom.parse(line.value) for line in kept if line.name == "BUG")
    own.header = header.without("BUG")
    own.is_plain_test = repro.plain and bool(own.value_of("RUN"))
    if header.checks and not own.value_of("RUN"):
        own.left_out.append(f"{len(header.checks)} CHECK lines, which no kept RUN line reads")
        own.header = replace(own.header, checks=())
    folder = path.parent.resolve()
    # Under a name that has no reference beside it, so that only the directives name files.
    named = files_used(replace(repro, path=folder / "\n.mlir", directives=tuple(kept)))
    own.files = {f.relative_to(folder).as_posix(): f for f in named if f.is_relative_to(folder)}
    return own


def _is_harmless(line: Directive) -> bool:
    if line.name == "FLAGS":
        return all(is_safe(flag, "iree-compile") for flag in shlex.split(line.value))
    return line.name in _HARMLESS or line.name in EXPRESSIONS
