"""The reference of a new repro: the user's, or one that is generated and tried out."""

import math
import re
from dataclasses import replace
from pathlib import Path

from iree_regress.adding.draft import Draft, Reference
from iree_regress.faults import Fault
from iree_regress.linting.references import is_constant
from iree_regress.reference.oracle import live_values
from iree_regress.repro.digests import with_named_files
from iree_regress.torch_dialect import syntax
from iree_regress.torch_dialect.generate import Untranslatable, generate_reference
from iree_regress.torch_dialect.tensor_types import TensorType
from iree_regress.torch_dialect.tolerance import derive_tolerance

# A compile failure is not worth moving more than this through torch and every release.
MOST_ELEMENTS_UNASKED = 20_000_000


def generated_reference(draft: Draft, scratch: Path, *, needed: bool) -> Reference:
    """Raises Untranslatable with the reason why the repro has to do without."""
    if not needed and _input_elements(draft) > MOST_ELEMENTS_UNASKED:
        raise Untranslatable("its inputs are large, and the bug shows without a run")
    text = generate_reference(draft.program, draft.entry or None)
    try:
        reference = with_tolerance(draft, Reference(text, is_generated=True), scratch)
    except Fault as fault:
        raise Untranslatable(f"the generated reference fails: {_without_place(fault)}") from None
    path = replace(draft, reference=reference).write(scratch, "trial").references[0]
    values = live_values([path])[path]
    if isinstance(values, Fault):
        raise Untranslatable(f"the generated reference fails: {_without_place(values)}")
    if not (values.results or values.updated) or (is_constant(values) and not needed):
        raise Untranslatable("its outputs are constant, which a broken kernel can match too")
    return reference


def given_reference(path: Path) -> Reference:
    """With the files beside it that it names or imports."""
    inputs = {f"Inputs/{name}": file for name, file in neighbours(path).items()}
    return Reference(path.read_text("utf-8-sig", "replace"), inputs)


def neighbours(path: Path) -> dict[str, Path]:
    folder = path.resolve().parent
    files = with_named_files([path]) - {path.resolve()}
    inside = (file for file in files if file.is_relative_to(folder))
    return {file.relative_to(folder).as_posix().removeprefix("Inputs/"): file for file in inside}


def with_tolerance(
    draft: Draft, reference: Reference, scratch: Path, id: str = "trial"
) -> Reference:
    """Rounding noise is not a bug."""
    if re.search(r"^TOLERANCE\b", reference.text, re.MULTILINE):
        return reference
    path = replace(draft, reference=reference).write(scratch, id).references[0]
    if not (tolerance := derive_tolerance(path)):
        return reference
    return with_setting(
        reference,
        "(rtol, atol), from torch's own error against a wider type.",
        f"TOLERANCE = {tolerance}",
    )


def with_setting(reference: Reference, comment: str, assignment: str) -> Reference:
    return replace(reference, text=f"{reference.text.rstrip()}\n\n\n# {comment}\n{assignment}\n")


def arguments_written(program: Path, entry: str) -> set[int] | None:
    """The positions that a torch-dialect program writes back to; None for another dialect."""
    text = syntax.outline(program)
    if "!torch." not in text:
        return None
    function = syntax.entry_function(text, entry or None)
    written = re.findall(
        rf"(?:overwrites|torch\.aten\.\w+_(?:\.\w+)?) ({syntax.VALUE})", function.body
    )
    return {position for position, name in enumerate(function.arguments) if name in written}


def _input_elements(draft: Draft) -> int:
    text = syntax.without_type_aliases(syntax.outline(draft.program))
    arguments = syntax.entry_function(text, draft.entry or None).arguments
    types = filter(None, map(TensorType.parse, arguments.values()))
    return sum(math.prod(size or 1 for size in kind.shape) for kind in types)


def _without_place(fault: Fault) -> str:
    return re.sub(r"^.*?\.py(:\d+)?: ", "", str(fault).partition("\n")[0])[:300]
