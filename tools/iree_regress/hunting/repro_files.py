"""A failing case as a repro with its reference."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from iree_regress.authoring.bug_pattern import bug_symptom
from iree_regress.authoring.draft import ReproDraft
from iree_regress.authoring.header import Header
from iree_regress.evaluation.result import Result
from iree_regress.frontends.generate import generate_reference, reference_without_inputs
from iree_regress.hunting.batches import SECONDS_ALONE
from iree_regress.hunting.prepared import Prepared
from iree_regress.reducing.expectation import Expectation
from iree_regress.reducing.value_names import with_readable_names
from iree_regress.reference.compare import disagreement, zeros_would_pass
from iree_regress.reference.installed_torch import torch_version
from iree_regress.reference.values import Values
from iree_regress.repro.repro import Repro
from iree_regress.system.files import write_atomically

_SUFFIXES = (".npz", ".py", ".mlir")
_FOUND_HERE = Header((), ()).adding("TAGS", "torch, found-here")


def write_repro(
    case: Prepared, path: Path, summary: str, flags: tuple[str, ...], result: Result | None = None
) -> Repro:
    """With `result`, it has the BUG line for that."""
    is_a_hang = not result or result.failures[0].timeout
    draft = ReproDraft(
        path,
        summary,
        flags=flags,
        timeout=SECONDS_ALONE if is_a_hang else None,
        bugs=(bug_symptom(result),) if result else (),
        notes=(f"It was found on IREE {result.iree}, for {result.target}.",) if result else (),
        inherited=_FOUND_HERE,
    )
    path.write_text(draft.header().text(path.parent) + with_readable_names(case.program), "utf-8")
    return Repro.load(path)


def write_reference(case: Prepared, path: Path) -> None:
    """It calls torch's ops if that gives the case's own values, and else it replays those."""
    from iree_regress.reference.worker import compute

    widest = max(case.values.tolerances.values(), default=None)
    values = replace(case.values, tolerance=widest, tolerances={})
    values = replace(values, tolerance=None) if zeros_would_pass(values) else values

    def write(code: str) -> None:
        files = Expectation(values, f"torch {torch_version()}", code).files(path)
        for file, content in files.items():
            file.write_bytes(content)

    with suppress(Exception):  # No translation, or torch does not take the operands that it has.
        write(reference_without_inputs(case.program))
        if not disagreement(Values((values,)), compute(path, "")):
            return
    write("")


def write_generated_reference(program: Path) -> bool:
    """Says whether torch runs it."""
    from iree_regress.reference.worker import compute

    with suppress(Exception):
        (path := program.with_suffix(".py")).write_text(generate_reference(program), "utf-8")
        compute(path, "")
        return True
    return False


def free_name(folder: Path, words: str) -> str:
    stem = re.sub(r"\W+", "_", words.lower()).strip("_")[:60]
    names = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
    return next(name for name in names if not any(folder.glob(f"{name}.*")))


def hand_over(repro: Path, folder: Path) -> None:
    """The program last, since nothing is a repro without it."""
    for file in filter(Path.exists, map(repro.with_suffix, _SUFFIXES)):
        write_atomically(folder / file.name, file.read_bytes())
