"""The reference of a new repro: the files that it needs, its tolerance and its other settings."""

import re
from dataclasses import replace
from pathlib import Path

from iree_regress.authoring.draft import Reference, ReproDraft
from iree_regress.frontends.tolerance import derive_tolerance
from iree_regress.mlir import syntax
from iree_regress.reference.oracle import expected_values
from iree_regress.reference.values import Values
from iree_regress.repro.digests import with_named_files

_F64 = re.compile(r"f64>|xf64\b|\bto f64\b|%[\w$.-]++\s*+:\s*+f64\b")


def files_beside(path: Path) -> dict[str, Path]:
    """The files that it names or imports, by their paths from its folder."""
    folder = path.resolve().parent
    files = with_named_files([path]) - {path.resolve()}
    return {f.relative_to(folder).as_posix(): f for f in files if f.is_relative_to(folder)}


def with_tolerance(
    draft: ReproDraft, reference: Reference, scratch: Path, *, keep_tolerance: bool = False
) -> Reference:
    """With a tolerance that leaves room for rounding noise, which is not a bug."""
    if not (keep_tolerance or re.search(r"^TOLERANCE\b", reference.text, re.MULTILINE)):
        path = replace(draft, reference=reference).write(scratch, "trial").references[0]
        if tolerance := derive_tolerance(path):
            comment = "(rtol, atol), from torch's own error against a wider type."
            reference = with_setting(reference, comment, f"TOLERANCE = {tolerance}")
    values_of(replace(draft, reference=reference), scratch)  # Raises if it does not run.
    return replace(reference, has_f64=computes_in_f64(draft.program))


def computes_in_f64(program: Path) -> bool:
    """Anywhere, and not only in its signature. An attribute such as `1.0 : f64` does not count."""
    return bool(_F64.search(syntax.outline(program)))


def values_of(draft: ReproDraft, scratch: Path) -> Values:
    repro = draft.write(scratch, "trial")
    return expected_values(repro, repro.references[0])


def with_setting(reference: Reference, comment: str, assignment: str) -> Reference:
    return replace(reference, text=f"{reference.text.rstrip()}\n\n\n# {comment}\n{assignment}\n")
