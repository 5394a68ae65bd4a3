"""The reference of a new repro: the user's, or one that is generated and tried out."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from iree_regress.adding.calls import FittedCall, stated_reference, with_inputs
from iree_regress.adding.setups import can_run
from iree_regress.authoring.draft import Reference, ReproDraft
from iree_regress.authoring.references import (
    computes_in_f64,
    files_opened,
    values_of,
    with_setting,
    with_tolerance,
)
from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Stage
from iree_regress.frontends.generate import Untranslatable, generate_reference
from iree_regress.linting.references import is_constant
from iree_regress.mlir import scanner, syntax
from iree_regress.mlir.tensor_types import TensorType
from iree_regress.reference.values import Values
from iree_regress.system.faults import Fault

MOST_ELEMENTS = 500_000_000
# A compile failure is not worth moving more than this through torch and every release.
MOST_ELEMENTS_UNASKED = 20_000_000


@dataclass
class References:
    scratch: Path
    given: Path | None
    compile_only: bool
    other_dialects: bool = False
    """Only for a report of wrong values: elsewhere an unfit input could pass for its bug."""
    known: dict[Path, Reference | str] = field(default_factory=dict)
    """For each program its reference, or why it has none."""
    calls: dict[Path, FittedCall] = field(default_factory=dict)
    """For each program the call that the report makes, if its inputs are known."""

    def needed_for(self, draft: ReproDraft) -> ReproDraft:
        """Where the bug is in the values."""
        return self._attached(draft, needed=True)

    def optional_for(self, draft: ReproDraft) -> ReproDraft:
        """Where a reference is welcome only if it is cheap and leaves the compile as it is."""
        return self._attached(draft, needed=False)

    def wanted_for(self, draft: ReproDraft, try_out: Callable[[ReproDraft], Result]) -> ReproDraft:
        """Where the bug is already found, so that a generated reference must not get in the way."""
        draft = draft if draft.reference else self.optional_for(draft)
        if not (draft.reference and draft.reference.is_generated):
            return draft
        try:
            result = try_out(draft)
        except Fault as fault:
            self.known[draft.program] = f"the generated reference does not fit: {_cause(fault)}"
            return replace(draft, reference=None)
        if not any(failure.stage is Stage.ARGUMENT for failure in result.failures):
            return draft
        comment = f"IREE {result.iree} overwrites an argument here, which is another bug."
        spared = with_setting(draft.reference, comment, "CHECK_ARGUMENTS = False")
        return replace(draft, reference=spared)

    def why_none(self, draft: ReproDraft) -> str:
        if self.compile_only:
            return "--compile-only was given"
        cause = self.known.get(draft.program)
        if not isinstance(cause, str):
            return "its flags give no module that every machine can run"
        return f"{cause}; --reference FILE gives it a torch reference"

    def _attached(self, draft: ReproDraft, *, needed: bool) -> ReproDraft:
        if self.compile_only or draft.tool == "iree-opt" or not (can_run(draft) or self.given):
            return draft
        if draft.program not in self.known:
            try:
                self.known[draft.program] = self._made(draft, needed)
            except Untranslatable as cause:
                self.known[draft.program] = str(cause)
        reference = self.known[draft.program]
        return draft if isinstance(reference, str) else replace(draft, reference=reference)

    def _made(self, draft: ReproDraft, needed: bool) -> Reference:
        if not self.given:
            call = self.calls.get(draft.program)
            if call and call.expected:
                origin = (
                    "The expected values are not torch's: they are those that the report states."
                )
                return _checked(draft, stated_reference(call, origin), self.scratch)
            return _generated(draft, self.scratch, needed, self.other_dialects, call)
        try:
            beside = files_opened(self.given, self.given)
            reference = Reference(self.given.read_text("utf-8-sig", "replace"), beside)
            return with_tolerance(draft, reference, self.scratch)
        except Fault as fault:
            raise Fault(f"the reference {self.given.name} fails: {_cause(fault)}") from None


def lost_updates(draft: ReproDraft, result: Result, scratch: Path) -> list[str]:
    """The arguments that the reference updates, and a torch-dialect program never writes."""
    differing = [
        failure
        for failure in result.failures
        if failure.stage is Stage.ARGUMENT and not failure.entry
    ]
    if not differing or "!torch." not in (text := syntax.outline(draft.program)):
        return []
    function = syntax.entry_function(text, draft.entry or None)
    writes = rf"(?:overwrites|torch\.aten\.\w+_(?:\.\w+)?) ({scanner.VALUE})"
    written, names = re.findall(writes, function.body), list(function.arguments)
    updated = values_of(draft, scratch).calls[0].updated
    return [
        failure.subject + (f" ({failure.name})" if failure.name else "")
        for failure in differing
        if failure.number in updated and names[failure.number] not in written
    ]


def _generated(
    draft: ReproDraft, scratch: Path, needed: bool, other_dialects: bool, call: FittedCall | None
) -> Reference:
    """Raises Untranslatable with the reason why the repro has to do without."""
    call = call if needed and call and call.inputs else None
    other_dialects = other_dialects or bool(call)
    text = generate_reference(draft.program, draft.entry or None, other_dialects=other_dialects)
    text = with_inputs(text, call) if call else text
    if (elements := _input_elements(draft)) > (MOST_ELEMENTS if needed else MOST_ELEMENTS_UNASKED):
        raise Untranslatable(f"its inputs are large ({elements:,} elements)")
    try:
        reference = with_tolerance(draft, Reference(text, is_generated=True), scratch)
        values = values_of(replace(draft, reference=reference), scratch)
    except Fault as fault:
        raise Untranslatable(f"the generated reference fails: {_cause(fault)}") from None
    _check_results(draft, values)
    if not values.outputs or (is_constant(values) and not needed):
        raise Untranslatable("its outputs are constant, which a broken kernel can match too")
    if reference.has_f64 and not needed:
        raise Untranslatable("to compare f64 takes a flag, which the report's compile lacks")
    return reference


def _checked(draft: ReproDraft, reference: Reference, scratch: Path) -> Reference:
    try:
        values_of(replace(draft, reference=reference), scratch)
    except Fault as fault:
        raise Untranslatable(f"the report's answer cannot be used: {_cause(fault)}") from None
    return replace(reference, has_f64=computes_in_f64(draft.program))


def _entry_function(draft: ReproDraft) -> syntax.Function:
    text = syntax.outline(draft.program)
    return syntax.entry_function(text, draft.entry or None)


def _check_results(draft: ReproDraft, values: Values) -> None:
    """Where the reference departs from the program's own types, IREE is not the one to blame."""
    declared = map(TensorType.parse, _entry_function(draft).results)
    for number, (kind, array) in enumerate(zip(declared, values.calls[0].results, strict=False)):
        dtypes = {array.dtype.name, array.dtype.name.removeprefix("u")}  # A builtin has no sign.
        if kind and not any(kind.admits(array.shape, dtype) for dtype in dtypes):
            raise Untranslatable(
                f"the generated reference gives {array.dtype.name} {list(array.shape)} "
                f"for result {number}, which is not what the program declares"
            )


def _input_elements(draft: ReproDraft) -> int:
    types = filter(None, map(TensorType.parse, _entry_function(draft).arguments.values()))
    return sum(math.prod(size or 1 for size in kind.shape) for kind in types)


def _cause(fault: Fault) -> str:
    """Without the path of the scratch copy."""
    return re.sub(r"^/.*?\.(py|mlir)(:\d+)?: ", "", str(fault).partition("\n")[0])[:300]
