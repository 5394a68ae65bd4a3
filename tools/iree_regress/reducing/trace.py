"""The values that a whole program computes on the way, which become the inputs of its parts."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from iree_regress.failures.failure import Mismatch
from iree_regress.mlir.dtypes import BY_ELEMENT, dtype_named
from iree_regress.mlir.ir import Op, Value, swap
from iree_regress.mlir.resources import RESOURCE
from iree_regress.mlir.tensor_types import TensorType
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.evaluator import Evaluator, PrintedCandidate
from iree_regress.reducing.expectation import Expectation
from iree_regress.reducing.functions import could_cross, entry_points, rebuilt, returned
from iree_regress.reducing.oracles import Answer, NoAnswer, Oracle
from iree_regress.reducing.undefined import empties_read, is_empty, poisoned
from iree_regress.reference.compare import mismatch, zeros_would_pass
from iree_regress.reference.tolerance import EXACT, tolerance_for, tolerance_of
from iree_regress.reference.values import Array, CallValues, Tolerance


@dataclass
class Trace:
    evaluator: Evaluator
    oracle: Oracle
    entry_name: str
    original: CallValues
    """What the repro's own reference gave."""
    check_arguments: bool
    allows_rounding: bool = True
    """Whether a part gets the tolerance that it needs, where that is wider than the repro's."""
    known: dict[int, Array] = field(default_factory=dict)
    """By the value's id. Only values that are defined in every element."""

    @property
    def tolerance(self) -> Tolerance | None:
        """The repro's own. Of several, the widest: a part's values are those of no one result."""
        given = [*filter(None, [self.original.tolerance]), *self.original.tolerances.values()]
        return (max(rtol for rtol, _ in given), max(atol for _, atol in given)) if given else None

    def record(self, whole: Candidate) -> None:
        """Raises NoAnswer if the oracle cannot run the program, or contradicts its reference."""
        entry = self.entry_of(whole)
        given = zip(entry.body.arguments, self.original.arguments, strict=False)
        self.known = {value.id: array for value, array in given} | _weights(whole, entry)
        whole = self.with_weights_as_arguments(whole)
        entry = self.entry_of(whole)
        inner = [v for op in entry.body.ops if not is_empty(op) for v in op.results if _is_saved(v)]
        try:
            self._observe(whole, list(dict.fromkeys([*returned(entry), *inner])))
        except NoAnswer:
            # Cuts can then only drop whole results, but those are as sound as any.
            self._observe(whole, list(returned(entry)))
        for position, pair in enumerate(zip(returned(entry), self.original.results, strict=False)):
            value, expected = pair
            if value.id not in self.known:
                raise NoAnswer(f"result {position} is undefined, or of a type that it cannot give")
            tolerance = tolerance_of(self.original, f"result {position}")
            if problem := mismatch(self.known[value.id], expected, tolerance):
                raise NoAnswer(f"it disagrees with the reference on result {position}: {problem}")

    def has(self, value: Value) -> bool:
        return value.id in self.known

    def with_weights_as_arguments(self, candidate: Candidate) -> Candidate:
        entry = self.entry_of(candidate)
        weights = [op for op in entry.body.ops if _is_weight(op) and self.has(op.results[0])]
        arguments = [*entry.body.arguments, *(op.results[0] for op in weights)]
        ops = [op for op in entry.body.ops[:-1] if op not in weights]
        lifted = rebuilt(entry, arguments=arguments, ops=ops)
        return candidate.edited(swap(candidate.module, {entry.id: [lifted]}))

    def inputs(self, candidate: Candidate) -> list[int]:
        return [value.id for f in entry_points(candidate.module) for value in f.body.arguments]

    def expectation(self, candidate: Candidate, printed: PrintedCandidate) -> Expectation:
        """Raises NoAnswer for a candidate that may rest on something undefined."""
        entry = self.entry_of(candidate)
        arguments = self._arguments(entry)
        answer = self.oracle.run(printed, entry, arguments, with_noise=True)
        results = tuple(array for array in answer.results if array is not None)
        if len(results) != len(returned(entry)):
            raise NoAnswer("a result came back as another type")
        pairs = list(zip(returned(entry), results, strict=True))
        if not all(self.has(v) and not self._mismatch(a, self.known[v.id]) for v, a in pairs):
            self._check_new_values(candidate, pairs)
        if not (results or answer.updated or (self.check_arguments and arguments)):
            raise NoAnswer("there is nothing to compare")
        values = CallValues(arguments, results, answer.updated, self.tolerance)
        values = replace(values, check_arguments=self.check_arguments, noise=answer.noise)
        expectation = Expectation(values, self.oracle.name, answer.torch_code)
        if self.allows_rounding:
            expectation = self._with_room_for_rounding(expectation)
        if subject := zeros_would_pass(expectation.values):
            raise NoAnswer(f"its tolerance would let zeros pass for {subject}")
        return expectation

    def showing_all(self, candidate: Candidate) -> tuple[Candidate, list[int], CallValues]:
        """The program with every known value as a result, their ops, and what they should be."""
        entry = self.entry_of(candidate)
        shown = {v: op.id for op in entry.body.ops for v in op.results if self.has(v)}
        expected = tuple(self.known[value.id] for value in shown)
        values = CallValues(self._arguments(entry), expected, {}, self.tolerance, False)
        return _returning(candidate, entry, list(shown)), list(shown.values()), values

    def _with_room_for_rounding(self, expectation: Expectation) -> Expectation:
        """Else a cut at a bf16 value, or after a cancellation, passes rounding off as the bug."""
        values = expectation.values
        outputs = (*values.results, *values.updated.values())
        defaults = [tolerance_for(array, None) for array in outputs]
        if all(default == EXACT for default in defaults):
            return expectation
        if not (given := list(filter(None, (values.tolerance, self.oracle.rounding(expectation))))):
            return expectation
        rtol, atol = map(max, zip(*given, *defaults, strict=True))
        return replace(expectation, values=replace(values, tolerance=(rtol, atol)))

    def _check_new_values(self, candidate: Candidate, pairs: list[tuple[Value, Array]]) -> None:
        """The edit changed what is computed, so the whole program no longer vouches for it."""
        if not self.oracle.is_safe_for_any_input(candidate.module):
            raise NoAnswer("its values are new, and its ops may go out of range")
        for value, array in pairs:
            if (tensor := TensorType.of(value.type)) and not tensor.fits(array.shape):
                raise NoAnswer("a result does not have its declared shape")
            if not _finite(array) and _finite(self.known.get(value.id, np.zeros(()))):
                raise NoAnswer("the edit made values that are not finite")

    def _observe(self, whole: Candidate, values: list[Value]) -> None:
        showing = _returning(whole, self.entry_of(whole), values)
        fillings = (False, True) if empties_read(showing.module) else (False,)
        answers = [
            self._run(replace(showing, module=poisoned(showing.module, f))) for f in fillings
        ]
        for value, low, high in zip(values, answers[0].results, answers[-1].results, strict=True):
            if low is not None and high is not None and low.tobytes() == high.tobytes():
                self.known.setdefault(value.id, low)

    def _run(self, candidate: Candidate) -> Answer:
        if not (printed := self.evaluator.printed(candidate)):
            raise NoAnswer("the program does not verify with its inner values as results")
        entry = self.entry_of(candidate)
        return self.oracle.run(printed, entry, self._arguments(entry), with_noise=False)

    def entry_of(self, candidate: Candidate) -> Op:
        for function in entry_points(candidate.module):
            if function.symbol == self.entry_name:
                return function
        raise NoAnswer(f"@{self.entry_name} is not a function of one block that nothing calls")

    def _arguments(self, entry: Op) -> tuple[Array, ...]:
        def array(value: Value) -> Array:
            if not self.has(value):
                raise NoAnswer("the value of an argument is not known")
            whole, tensor = self.known[value.id], TensorType.of(value.type)
            return whole[tensor.corner].copy() if tensor and not tensor.fits(whole.shape) else whole

        return tuple(map(array, entry.body.arguments))

    def _mismatch(self, actual: Array, expected: Array) -> Mismatch | None:
        return mismatch(actual, expected, tolerance_for(expected, self.tolerance))


def _returning(candidate: Candidate, entry: Op, values: list[Value]) -> Candidate:
    module = swap(candidate.module, {entry.id: [rebuilt(entry, results=values)]})
    return replace(candidate, module=module)


def _is_saved(value: Value) -> bool:
    tensor = TensorType.parse(value.type)
    return bool(tensor and BY_ELEMENT[tensor.element].label and could_cross(value))


def _finite(array: Array) -> bool:
    return bool(np.isfinite(array).all())


def _is_weight(op: Op) -> bool:
    """A torch literal that is too long to be written out in a reference."""
    data = op.entries.get("value", "")
    return op.name == "torch.vtensor.literal" and data.startswith(('dense<"0x', "dense_resource"))


def _weights(candidate: Candidate, entry: Op) -> dict[int, Array]:
    found = {}
    for op in filter(_is_weight, entry.body.ops):
        data, tensor = op.entries["value"], TensorType.of(op.results[0].type)
        name = RESOURCE.match(data)
        digits = (
            str(candidate.blobs.get(name[1], b"")[8:], "ascii") if name else data.split('"')[1][2:]
        )
        if tensor and _is_saved(op.results[0]):
            with suppress(ValueError):  # Booleans may be packed, and a resource may be elided.
                flat = np.frombuffer(bytearray.fromhex(digits), dtype_named(tensor.dtype))
                found[op.results[0].id] = flat.reshape([size or 0 for size in tensor.shape])
    return found
