"""What only shows when the repros are seen together."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from iree_regress.records.proof import Proof, proof_of
from iree_regress.records.record import Record
from iree_regress.repro.digests import program_digest
from iree_regress.repro.repro import Repro

Problem = tuple[Path, str]

_SHAPE_THE_COMPILE = ("INPUT", "FLAGS", "RUN-FLAGS", "DEVICES", "PACKAGES", "ENTRY", "TARGETS")


def unbacked_guards(repros: Sequence[Repro], records: Mapping[Path, Record]) -> Iterator[Problem]:
    proofs = {repro.path: proof_of(repro, records[repro.path]) for repro in repros}
    backed = {
        issue
        for repro in repros
        if proofs[repro.path] not in (Proof.GUARD, Proof.UNRECORDED)
        for issue in repro.issues
    }
    for repro in repros:
        if proofs[repro.path] is Proof.GUARD and repro.issues and not backed & set(repro.issues):
            yield (
                repro.path,
                "it never reproduced, and no proven, open or control repro has the same ISSUE "
                "to show that such a check can fail",
            )


def twins(repros: Sequence[Repro]) -> Iterator[Problem]:
    """The same code, compiled in the same way. A control differs by what it expects."""
    first: dict[object, Repro] = {}
    for repro in repros:
        names = (*_SHAPE_THE_COMPILE, "EXPECT", *(["RUN"] if repro.plain else []))
        how = [(d.name, d.conditions, d.value) for d in repro.directives if d.name in names]
        twin = first.setdefault((program_digest(repro.path, set()), *how), repro)
        if twin is not repro:
            yield repro.path, f"it has the same program as {twin.id}"


def orphans(corpus: Path) -> Iterator[Problem]:
    golden = corpus / "golden"
    for path in sorted(golden.rglob("*")):
        if path.is_file() and not path.name.startswith(".") and path.suffix != ".md":
            owner = corpus / "repros" / path.relative_to(golden).with_suffix(".mlir")
            if not owner.exists():
                yield path, f"it is orphaned: there is no {owner.relative_to(corpus)}"


def unused_references(corpus: Path, used: set[Path]) -> Iterator[Problem]:
    """A misnamed reference would leave its repro compiled, and never compared."""
    for path in sorted((corpus / "repros").rglob("*.py")):
        ours = "Inputs" not in path.parts and path.name not in ("conftest.py", "__init__.py")
        # A helper, which references import, has no reference() of its own.
        if ours and path.resolve() not in used and re.search(rb"\breference\b", path.read_bytes()):
            yield path, "no repro uses this reference: name it after one, or in a REFERENCE line"
