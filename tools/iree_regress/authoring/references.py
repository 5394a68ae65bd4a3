"""The reference of a new repro: the files that it needs, its tolerance and its other settings."""

import re
from dataclasses import replace
from pathlib import Path

from iree_regress.authoring.draft import Reference, ReproDraft
from iree_regress.frontends.tolerance import derive_tolerance
from iree_regress.mlir import syntax
from iree_regress.reference.oracle import expected_values, live_values
from iree_regress.reference.values import Values
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice


def files_opened(reference: Path, source: Path) -> dict[str, Path]:
    """What a run of `reference` opens in the folder of `source`, by its path from there.

    A file that the text only names may be anything, such as a secret, so it is never taken.
    """
    values = live_values([reference])[reference]
    if isinstance(values, Fault):
        raise values
    folder, files = source.parent.resolve(), {}
    for path in values.reads.opened:
        if path.resolve() in (reference.resolve(), source.resolve()):
            continue
        if path.is_relative_to(reference.parent) and reference != source:
            continue  # Ours.
        if path.is_relative_to(folder):
            files[path.relative_to(folder).as_posix()] = path
        else:
            notice(f"{source.name} opens {path}, which is outside its folder and is not copied")
    if values.reads.unknown:
        notice(f"{source.name} may need more files than are copied: {values.reads.unknown}")
    return files


def with_tolerance(
    draft: ReproDraft,
    reference: Reference,
    scratch: Path,
    *,
    keep_tolerance: bool = False,
    try_out: bool = True,
) -> Reference:
    """With a tolerance that leaves room for rounding noise, which is not a bug."""
    if not (keep_tolerance or re.search(r"^TOLERANCE\b", reference.text, re.MULTILINE)):
        path = replace(draft, reference=reference).write(scratch, "trial").references[0]
        if tolerance := derive_tolerance(path):
            comment = "(rtol, atol), from torch's own error against a wider type."
            reference = with_setting(reference, comment, f"TOLERANCE = {tolerance}")
    if try_out:
        values_of(replace(draft, reference=reference), scratch)  # Raises if it does not run.
    return replace(reference, has_f64=computes_in_f64(draft.program))


def computes_in_f64(program: Path) -> bool:
    return syntax.computes_in_f64(syntax.without_data(program))


def values_of(draft: ReproDraft, scratch: Path) -> Values:
    repro = draft.write(scratch, "trial")
    return expected_values(repro, repro.references[0])


def with_setting(reference: Reference, comment: str, assignment: str) -> Reference:
    return replace(reference, text=f"{reference.text.rstrip()}\n\n\n# {comment}\n{assignment}\n")
