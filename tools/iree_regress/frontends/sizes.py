"""A size for each dynamic dimension, found by rehearsing the program on tensors without data."""

import itertools
import logging
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

import torch
from torch._subclasses import fake_tensor

from iree_regress.frontends.translation import Statement, Translation
from iree_regress.mlir.ir import Value
from iree_regress.mlir.scanner import split
from iree_regress.mlir.syntax import Untranslatable
from iree_regress.mlir.tensor_types import TensorType, sizes_in

Shapes = dict[str, tuple[int, ...]]

_FIRST_CHOICE = 5
_MOST_REHEARSALS = 300
_LARGEST_GUESS = 1 << 16


@dataclass
class Rehearsal:
    done: int = 0
    """How many statements held."""
    complaint: str = ""
    shapes: Shapes = field(default_factory=dict)
    """By Python name."""


def choose_shapes(translation: Translation, types: dict[Value, TensorType]) -> Shapes:
    """The shape of each argument and computed tensor, by its Python name."""
    formulas, ranges = _formulas(translation, types)

    def rehearse(sizes: dict[str, int]) -> Rehearsal:
        allowed = {name: min(max(sizes[name], low), high) for name, (low, high) in ranges.items()}
        shapes = {a: tuple(_evaluate(f, allowed) for f in dims) for a, dims in formulas.items()}
        return _rehearse(translation, types, shapes)

    sizes = dict.fromkeys(ranges, _FIRST_CHOICE)
    best = rehearse(sizes)
    budget = iter(range(_MOST_REHEARSALS))
    while best.complaint:
        for changed, _ in zip(_neighbours(sizes, translation), budget, strict=False):
            if (trial := rehearse(changed)).done > best.done:
                sizes, best = changed, trial
                break
        else:
            raise Untranslatable(best.complaint)
    return best.shapes


def _formulas(
    translation: Translation, types: dict[Value, TensorType]
) -> tuple[dict[Value, list[str]], dict[str, tuple[int, int]]]:
    """Each argument's sizes in terms of unknowns, and the range of each unknown."""
    unknowns: dict[Value, str] = {}
    ranges, bound = {}, {}
    for op in translation.ops:
        if op.name == "torch.symbolic_int":
            limits = {"min_val": "1", "max_val": str(_LARGEST_GUESS)}
            low, high = (int(op.entries.get(k, v).split()[0]) for k, v in limits.items())
            unknowns[op.results[0]] = f"symbol{len(unknowns)}"
            ranges[unknowns[op.results[0]]] = (low, high)
        elif op.name == "torch.bind_symbolic_shape":
            bound[op.operands[0]] = op
    formulas = {}
    for argument, kind in types.items():
        formulas[argument] = dims = [str(size) for size in kind.shape]
        binding = bound.get(argument)
        mapped = binding and re.search(
            r"\[([^\]]*)\] -> \((.*)\)>", binding.entries.get("shape_expressions", binding.text)
        )
        if binding and mapped:
            symbols = zip(split(mapped[1], ","), binding.operands[1:], strict=False)
            names = {symbol: unknowns.get(value, symbol) for symbol, value in symbols}
            words = [re.findall(r"\w+|\S", formula) for formula in split(mapped[2], ",")]
            dims[:] = [" ".join(names.get(w, w) for w in f) for f in words]
        for axis in (axis for axis, size in enumerate(dims) if size == "None"):
            dims[axis] = f"symbol{len(ranges)}"
            ranges[dims[axis]] = (1, _LARGEST_GUESS)
    return formulas, ranges


def _evaluate(formula: str, sizes: dict[str, int]) -> int:
    meanings = {"floordiv": "//", "mod": "%"} | {name: str(size) for name, size in sizes.items()}
    arithmetic = " ".join(meanings.get(word, word) for word in formula.split())
    try:
        if re.fullmatch(r"[0-9 ()+*/%-]+", arithmetic):
            return int(eval(arithmetic))
    except (SyntaxError, TypeError, ZeroDivisionError):
        pass
    raise Untranslatable(f"cannot translate torch.bind_symbolic_shape: the size {formula}")


def _neighbours(sizes: dict[str, int], translation: Translation) -> Iterator[dict[str, int]]:
    """Every unknown, then each one, then each pair, set to a number that the program mentions."""
    mentioned = re.findall(r"(?<=[\[,])\d+", " ".join(translation.function.arguments.values()))
    for result in (value for op in translation.ops for value in op.results):
        constant = translation.scalars.get(result)
        mentioned += [constant] if type(constant) is int else sizes_in(result.type)
    guesses = [n for n in dict.fromkeys([*map(int, mentioned), 8, 32, 1]) if n > 0][:16]
    groups = [tuple(sizes), *zip(sizes), *itertools.combinations(sizes, 2)] if sizes else []
    for group, guess in itertools.product(groups, guesses):
        yield sizes | dict.fromkeys(group, guess)


def _rehearse(
    translation: Translation, types: dict[Value, TensorType], shapes: dict[Value, tuple[int, ...]]
) -> Rehearsal:
    def stored(digest: str, shape: list[int], dtype: object, offset: int = 0) -> object:
        return torch.empty(shape, dtype=dtype)

    scope = {"torch": torch, "aten": torch.ops.aten, "prims": torch.ops.prims, "stored": stored}
    rehearsal = Rehearsal()
    logging.getLogger(fake_tensor.__name__).disabled = True  # It logs what it also raises.
    with warnings.catch_warnings(action="ignore"), fake_tensor.FakeTensorMode():
        for argument, shape in shapes.items():
            dtype = getattr(torch, types[argument].dtype)
            try:
                scope[translation.parameters[argument]] = torch.empty(shape, dtype=dtype)
            except (RuntimeError, TypeError):
                raise Untranslatable(f"torch has no tensor of the shape {list(shape)}") from None
        for statement in translation.statements:
            if any(kind and kind.dtype.startswith("q") for kind in statement.results.values()):
                break  # There is no quantized tensor without data, so only a real run can go on.
            if statement.op.startswith("onnx."):
                break  # Its implementation works on data too.
            try:
                exec(str(statement.code), scope)
                rehearsal.complaint = _type_mismatch(statement, scope)
            except (
                fake_tensor.DataDependentOutputException,
                fake_tensor.DynamicOutputShapeException,
                fake_tensor.UnsupportedOperatorException,
                fake_tensor.UnsupportedFakeTensorException,
            ):
                rehearsal.done = len(translation.statements)  # Only a real run can tell the rest.
                break
            except Exception as error:
                cause = str(error).strip().partition("\n")[0][:200]
                rehearsal.complaint = f"torch refuses {statement.op}: {cause}"
            if rehearsal.complaint:
                break
            rehearsal.done += 1
    rehearsal.shapes = {n: tuple(v.shape) for n, v in scope.items() if torch.is_tensor(v)}
    return rehearsal


def _type_mismatch(statement: Statement, scope: dict[str, object]) -> str:
    """A declared type that torch does not give means that the op has another meaning there."""
    for name, declared in statement.results.items():
        value = scope[name]
        if declared and isinstance(value, torch.Tensor):
            shape, dtype = tuple(value.shape), str(value.dtype).removeprefix("torch.")
            if not declared.admits(shape, dtype):
                wanted = ", ".join(str("?" if size is None else size) for size in declared.shape)
                return (
                    f"cannot translate {statement.op}: torch gives {dtype} {list(shape)}, "
                    f"where the program declares {declared.dtype} [{wanted}]"
                )
    return ""
