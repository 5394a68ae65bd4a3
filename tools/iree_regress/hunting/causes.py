"""Whether a failure is a bug at all, and whether two are one.

Where it cannot tell, it takes two for one: a duplicate costs a maintainer more than a miss.
"""

import re
from collections.abc import Iterable
from typing import Self

import msgspec

from iree_regress.authoring.bug_pattern import is_generic, without_details
from iree_regress.failures.failure import Difference, Failure, Outcome, Stage
from iree_regress.failures.fingerprint import Fingerprint, same_pass, wrong_in_the_same_way
from iree_regress.hunting.prepared import Prepared
from iree_regress.recognising.known_bugs import KnownBug
from iree_regress.recognising.sighting import Sighting
from iree_regress.recognising.traits import traits_of

_REFUSAL = re.compile(
    r"failed to legalize operation 'torch\.|unimplemented|unsupported|not (yet |currently )?"
    r"(support|implement|handle)|only .*(support|implement|allow)|(support|handle)\w* only"
    r"|\bNYI\b|'torch\.[\w.]+' op (operand|result) #",
    re.IGNORECASE,
)
# What is left over when a conversion has passed an op by.
_LEFT_OVER = re.compile(r"failed to legalize (unresolved materialization|operation 'torch_c\.)")
# An op's lowering gives another type than torch declares.
_TYPES_DISAGREE = re.compile(r"'tensor\.cast' op .* are cast incompatible|type of return operand")
_OVERWRITTEN, _OTHER_TYPE = "an input is overwritten", "a result has another type"
_OF_THE_FRONTEND = re.compile(r"(?i)torch|[DR]ecomposeComplexOps|Canonicalizer")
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
        if _overwrites_input(failure, case):
            return cls(failure.outcome, _OVERWRITTEN)
        if _has_other_type(Fingerprint.of(failure.outcome, [failure])):
            return cls(failure.outcome, _OTHER_TYPE, families(ops))
        symptom = _input_kind(case) if failure.mismatch else _words(failure)
        if not needs_ops(failure, case):
            return cls(failure.outcome, symptom)
        return cls(failure.outcome, symptom, families(ops), families(primitives))

    def is_like(self, other: "Cause") -> bool:
        # A wrong size is an error where it is static, and a wrong result where it is dynamic.
        if self.outcome is not other.outcome and {self.symptom, other.symptom} != {_OTHER_TYPE}:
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


def is_known_as(bug: KnownBug, cause: Cause, sighting: Sighting) -> bool:
    """Whether its repro fails on this release in a way that a hunt would take for this cause."""
    if not (shown := bug.shown_on(sighting.target, sighting.version)):
        return False
    failure, theirs = sighting.failure, torch_families(bug)
    has_ops = any(ours and ours <= theirs for ours in (cause.ops, cause.primitives))
    if cause.symptom == _OVERWRITTEN:
        return any(subject.startswith(Stage.ARGUMENT) for subject in shown.mismatches)
    if cause.symptom == _OTHER_TYPE:
        return has_ops and _has_other_type(shown)
    if own := failure.mismatch:
        # One op may have a bug of its sign, a bug that gives NaN, and a bug of its formula.
        unsigned = {"ui8" in traits.details for traits in (bug.traits, traits_of(sighting.program))}
        alike = any(wrong_in_the_same_way(own, each) for each in shown.mismatches.values())
        return has_ops and alike and len(unsigned) == 1
    if shown.outcome is not failure.outcome or (cause.ops and not has_ops):
        return False
    signatures = shown.signature, Fingerprint.of(failure.outcome, [failure]).signature
    same_words = len({*map(without_details, signatures)}) == 1 and not is_generic(shown.signature)
    in_one_pass = same_pass(shown.failing_pass, failure.failing_pass)
    return in_one_pass and (same_words or bug.describes(failure))


def needs_ops(failure: Failure, case: Prepared) -> bool:
    """All wrong values look alike, and so do the crashes in a pass that has code for each op."""
    if failure.mismatch:
        return not _overwrites_input(failure, case)
    if failure.outcome in (Outcome.CRASH, Outcome.HANG):
        return bool(_OF_THE_FRONTEND.search(failure.failing_pass))
    return _has_other_type(Fingerprint.of(failure.outcome, [failure]))


def _overwrites_input(failure: Failure, case: Prepared) -> bool:
    """Every op that IREE computes in its input's own memory shows this."""
    return failure.stage is Stage.ARGUMENT and failure.number not in case.values.updated


def _has_other_type(shown: Fingerprint) -> bool:
    if shown.mismatches:
        return any(each.difference is Difference.SHAPE for each in shown.mismatches.values())
    is_early = _OF_THE_FRONTEND.search(shown.failing_pass)
    return bool(is_early and _TYPES_DISAGREE.search(shown.signature))


def families(ops: Iterable[str]) -> frozenset[str]:
    """`avg_pool` for torch.aten.avg_pool2d. Ops that only move data count where they are alone."""
    names = (op.removeprefix("torch.").split(".")[:2][-1] for op in ops)
    plain = (_VARIANT.sub("", name).lower() for name in names)
    # An op and its mirror image are lowered by one piece of code, or by a copy of it.
    found = frozenset(name.replace("min", "max").replace("triu", "tril") for name in plain)
    return found - _MOVES or found


def torch_families(bug: KnownBug) -> frozenset[str]:
    """Another dialect's op of the same name is lowered by other code."""
    return families(op for op in bug.traits.ops if "torch." in op)


def _words(failure: Failure) -> str:
    errors = (line for line in failure.messages if line.startswith("error: "))
    telling = next((line for line in errors if not is_generic(line)), failure.headline)
    line = telling if failure.outcome is Outcome.ERROR else failure.headline
    # One faulty helper builds an addi for one op and a muli for another.
    words = re.sub(r"'(arith|math|complex)\.\w+'", r"\1", without_details(line))
    return f"{words} {failure.failing_pass}"


def _input_kind(case: Prepared) -> str:
    result = case.values.results[0].dtype
    first = next((array.dtype for array in case.values.arguments), result)
    if first.name in ("uint8", "bool"):
        return f"{first.name} to {_kind(result.kind)}"
    return f"{_kind(first.kind)} {case.label.values}"


def _kind(letter: str) -> str:
    return {"b": "bool", "i": "integer", "u": "integer", "c": "complex"}.get(letter, "float")
