"""A model or an MLIR file as a repro that can be evaluated. The user's files stay as they are."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.adding.models import repro_of_model
from iree_regress.adding.references import References
from iree_regress.adding.report.trust import copy_without_comments
from iree_regress.adding.sources.gathering import onnx_to_text
from iree_regress.adding.sources.material import SourceFile
from iree_regress.authoring.draft import ReproDraft
from iree_regress.mlir import source as mlir_source
from iree_regress.repro.corpus import load_repro
from iree_regress.repro.directives import Directive
from iree_regress.repro.recipe import DEFAULT_TIMEOUT
from iree_regress.repro.repro import Repro

SUFFIXES = (".py", ".onnx", ".mlir", ".mlirbc")
# Far slower than IREE is, so that a large model is never said to hang.
_LINES_A_SECOND = 10


@dataclass(frozen=True)
class Program:
    repro: Repro
    note: str = ""
    """What its values are compared with, if that is not the user's own reference."""
    bare: Repro | None = None
    """Without its generated reference."""


@contextmanager
def program_of(
    source: str, reference: Path | None, pins: Sequence[str], timeout: float | None
) -> Iterator[Program]:
    path = Path(source)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="iree-regress-")))
        if path.suffix == ".py":
            repro = stack.enter_context(repro_of_model(path, pins))
        elif path.suffix == ".onnx":
            (text := scratch / "onnx" / f"{path.stem}.mlir").parent.mkdir()
            onnx_to_text(SourceFile(source, path), text)
            repro = Repro.load(text)
        else:
            repro = load_repro(source)
        if timeout or not repro.named("TIMEOUT"):
            lines = sum(piece.endswith(b"\n") for piece in mlir_source.pieces(repro.path))
            seconds = timeout or max(DEFAULT_TIMEOUT, lines // _LINES_A_SECOND)
            repro = _with(repro, "TIMEOUT", str(seconds))
        if reference:
            yield Program(_with(repro, "REFERENCE", str(reference.absolute())))
        elif repro.references or repro.plain:
            yield Program(repro)
        else:
            yield _with_generated_reference(repro, scratch)


def not_compared(cause: str) -> str:
    return f"No values were compared, so a wrong result would not show: {cause}"


def _with_generated_reference(repro: Repro, scratch: Path) -> Program:
    if mlir_source.is_bytecode(repro.path) or repro.named("INPUT"):
        return Program(repro, not_compared("it has no reference; --reference FILE gives it one"))
    program = scratch / "generated.mlir"  # The reference reads large constants from beside it.
    copy_without_comments(repro.path, program, trust=True)
    is_onnx = any(b'"onnx.' in piece for piece in mlir_source.pieces(program))
    references = References(scratch / "corpus", None, False, other_dialects=is_onnx)
    entry = "".join(line.value.removeprefix("@") for line in repro.named("ENTRY")[:1])
    draft = references.optional_for(ReproDraft(program, entry=entry))
    if not draft.reference:
        return Program(repro, not_compared(references.why_none(draft)))
    program.with_suffix(".py").write_text(draft.reference.text, "utf-8")
    note = "The reference was generated from the program, and its inputs are random."
    return Program(_with(repro, "REFERENCE", str(program.with_suffix(".py"))), note, repro)


def _with(repro: Repro, name: str, value: str) -> Repro:
    others = (line for line in repro.directives if line.name != name)
    return replace(repro, directives=(*others, Directive(name, (), value, 0)))
