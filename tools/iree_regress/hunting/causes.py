"""Whether a failure is a bug at all, and whether two are one.

Where it cannot tell, it takes two for one: a duplicate costs a maintainer more than a miss.
"""

import re
from collections.abc import Iterable
from typing import Self

import msgspec

from iree_regress.authoring.bug_pattern import is_generic, pattern_for
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.hunting.prepared import Prepared

_REFUSAL = re.compile(
    r"failed to legalize operation 'torch\.|unimplemented|unsupported|not (yet |currently )?"
    r"(supported|implemented|handled)|only .*(support|implement|allow)|(support|handle)\w* only"
    r"|'torch\.[\w.]+' op (operand|result) #",
    re.IGNORECASE,
)
# What is left over when a conversion has passed an op by.
_LEFT_OVER = re.compile(r"failed to legalize (unresolved materialization|operation 'torch_c\.)")
_OF_THE_FRONTEND = re.compile(r"torch|DecomposeComplexOps|Canonicalizer", re.IGNORECASE)
_VARIANT = re.compile(r"^_+|_?[123]d|_copy$|_with_indices|_$")
_MOVES = {"view", "unsqueeze", "squeeze", "broadcast_to", "to", "clone", "size", "int", "tensor"}


def is_refusal(failure: Failure) -> bool:
    """IREE says cleanly that it does not do this."""
    if failure.outcome is not Outcome.ERROR:
        return failure.refused
    return failure.refused or any(p.search(failure.headline) for p in (_REFUSAL, _LEFT_OVER))


class Cause(msgspec.Struct, frozen=True):
    outcome: Outcome
    symptom: str
    """The message and the pass. For wrong values, what kind of input it takes."""
    ops: frozenset[str] = frozenset()
    """The families of the ops to blame. Empty where the symptom tells one bug from another."""
    primitives: frozenset[str] = frozenset()
    """The same, once IREE has decomposed them."""

    @classmethod
    def of(
        cls, failure: Failure, case: Prepared, ops: Iterable[str], primitives: Iterable[str] = ()
    ) -> Self:
        if failure.stage is Stage.ARGUMENT and failure.number not in case.values.updated:
            # Every op that IREE computes in its input's own memory shows this.
            return cls(failure.outcome, "an input is overwritten")
        symptom = _input_kind(case) if failure.mismatch else _words(failure)
        if not needs_ops(failure):
            return cls(failure.outcome, symptom)
        return cls(failure.outcome, symptom, families(ops), families(primitives))

    def is_like(self, other: "Cause") -> bool:
        if self.outcome is not other.outcome:
            return False
        if self.symptom != other.symptom:
            return self.outcome is Outcome.WRONG and self.ops == other.ops
        # Every op that converts or compares its operands shares the code that forgets a sign.
        if self.symptom.startswith(("uint8", "bool")) or self.ops == other.ops:
            return True
        return any(
            ours and theirs and (ours <= theirs or theirs <= ours)
            for ours, theirs in ((self.ops, other.ops), (self.primitives, other.primitives))
        )


def needs_ops(failure: Failure) -> bool:
    """All wrong values look alike, and so do the crashes in a pass that has code for each op."""
    has_no_words = failure.outcome in (Outcome.CRASH, Outcome.HANG)
    return bool(
        failure.mismatch or (has_no_words and _OF_THE_FRONTEND.search(failure.failing_pass))
    )


def families(ops: Iterable[str]) -> frozenset[str]:
    """`avg_pool` for torch.aten.avg_pool2d. Ops that only move data count where they are alone."""
    names = (op.removeprefix("torch.").split(".")[:2][-1] for op in ops)
    found = frozenset(_VARIANT.sub("", name).lower() for name in names)
    return found - _MOVES or found


def _words(failure: Failure) -> str:
    errors = (line for line in failure.messages if line.startswith("error: "))
    telling = next((line for line in errors if not is_generic(line)), failure.headline)
    line = telling if failure.outcome is Outcome.ERROR else failure.headline
    # One faulty helper builds an addi for one op and a muli for another.
    words = re.sub(r"'(arith|math|complex)\.\w+'", r"\1", pattern_for(line))
    return f"{words} {failure.failing_pass}"


def _input_kind(case: Prepared) -> str:
    result = case.values.results[0].dtype
    first = next((array.dtype for array in case.values.arguments), result)
    if first.name in ("uint8", "bool"):
        return f"{first.name} to {_kind(result.kind)}"
    return f"{_kind(first.kind)} {case.label.values}"


def _kind(letter: str) -> str:
    return {"b": "bool", "i": "integer", "u": "integer", "c": "complex"}.get(letter, "float")
