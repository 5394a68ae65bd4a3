"""A report's call fitted to a program: as a RUN line, and as the text of a reference."""

import ast
import math
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace

from iree_regress.adding.report.calls import ReportedCall, StatedValue
from iree_regress.authoring.draft import Reference
from iree_regress.mlir import syntax
from iree_regress.mlir.dtypes import BY_ELEMENT
from iree_regress.mlir.tensor_types import TensorType, is_scalar
from iree_regress.reference.tolerance import DEFAULT_TOLERANCES

_DYNAMIC_SIZE = 4
_INTEGER = r"[-+]?\d{1,20}(\.0*)?"
# A little more than half of the last digit that a report prints.
_ROUNDING = 0.6


@dataclass(frozen=True)
class FittedCall:
    function: str
    flags: tuple[str, ...]
    """For iree-run-module."""
    inputs: tuple[StatedValue, ...]
    """With the program's shapes and element types; a scalar has no dimensions."""
    expected: tuple[StatedValue, ...] = ()
    is_made_up: bool = False
    """The report gives no inputs that fit."""


def fitted_call(
    program: str,
    entry: str,
    calls: Sequence[ReportedCall] = (),
    answers: Sequence[Sequence[StatedValue]] = (),
) -> FittedCall | None:
    """The first call that fits, else a made-up one. None if the function takes other things than
    tensors and scalars, or its name is not plain."""
    public = {function.name: function for function in syntax.functions(program) if function.public}
    default = public.get(entry or "main") or (None if entry else next(iter(public.values()), None))
    for call in [*calls, ReportedCall()]:
        function = public.get(call.function) if call.function and not entry else default
        if not function or call.unread or not _has_plain_name(function):
            continue
        if (inputs := _fitted(call.inputs, list(function.arguments.values()))) is None:
            continue
        stated = [call.expected, *answers]
        expected = next(filter(None, (_fitted(each, function.results) for each in stated)), ())
        types = zip(call.inputs, inputs, function.arguments.values(), strict=True)
        # As the report types them, since a flag of its compile may have narrowed the signature.
        given = [_as_input(own if own.element else fit, type) for own, fit, type in types]
        return FittedCall(function.name, _flags(function, given, call.device), inputs, expected)
    named = next((public[c.function] for c in calls if c.function in public and not entry), default)
    return _made_up(named) if named and _has_plain_name(named) else None


def stated_reference(call: FittedCall, origin: str) -> Reference:
    """`origin` is a sentence on where the expected values come from."""
    settings = ["CHECK_ARGUMENTS = False  # Only the results are known."]
    if tolerance := _tolerance(call.expected):
        settings.append(f"TOLERANCE = {tolerance}  # The values are rounded.")
    text = (
        f"# {origin}\nimport torch\n\n"
        + "\n".join(settings)
        + f"\n\n\n{_function('inputs()', call.inputs)}"
        + f"\n\n{_function('reference(*arguments)', call.expected)}"
    )
    return Reference(text, origin=origin)


def with_inputs(reference: str, call: FittedCall) -> str:
    """A generated reference, with the call's inputs in place of its seeded ones."""
    functions = (node for node in ast.parse(reference).body if isinstance(node, ast.FunctionDef))
    old = next(function for function in functions if function.name == "inputs")
    lines = reference.splitlines(keepends=True)
    new = "# The inputs are those of the report.\n" + _function("inputs()", call.inputs)
    return "".join([*lines[: old.lineno - 1], new, *lines[old.end_lineno :]])


def _has_plain_name(function: syntax.Function) -> bool:
    return bool(re.fullmatch(r"[\w$.-]+", function.name, re.ASCII))


def _flags(function: syntax.Function, inputs: Sequence[str], device: str) -> tuple[str, ...]:
    return f"--device={device}", f"--function={function.name}", *(f"--input={i}" for i in inputs)


def _as_input(value: StatedValue, type: str) -> str:
    if is_scalar(type):
        return value.numbers[0]
    return str(replace(value, element=value.element.removeprefix("s")))


def _type_of(text: str) -> TensorType | None:
    scalar = {"index": "i32"}.get(text, text)
    kind = TensorType((), scalar) if is_scalar(text) else TensorType.parse(text)
    is_plain = kind and re.fullmatch(r"[su]?i\d+|b?f\d+", kind.element)
    return kind if kind and is_plain and kind.element in BY_ELEMENT else None


def _made_up(function: syntax.Function) -> FittedCall | None:
    """Integers are 0, since they may be indices, and floats are 1, since they may be divisors."""
    inputs, given = [], []
    for type in function.arguments.values():
        if not (kind := _type_of(type)):
            return None
        shape = tuple(_DYNAMIC_SIZE if size is None else size for size in kind.shape)
        inputs.append(StatedValue((str(int("float" in kind.dtype)),), shape, kind.element))
        given.append(_as_input(inputs[-1], type))
    flags = _flags(function, given, ReportedCall.device)
    return FittedCall(function.name, flags, tuple(inputs), is_made_up=True)


def _fitted(values: Sequence[StatedValue], types: Sequence[str]) -> tuple[StatedValue, ...] | None:
    if len(values) != len(types):
        return None
    fitted = tuple(filter(None, map(_fitted_value, values, types)))
    return fitted if len(fitted) == len(values) else None


def _fitted_value(value: StatedValue, type: str) -> StatedValue | None:
    if not (kind := _type_of(type)):
        return None
    shape, count = value.shape, len(value.numbers)
    if shape is None:  # One dynamic size follows from the count.
        known = math.prod(size for size in kind.shape if size is not None)
        shape = tuple(count // (known or 1) if size is None else size for size in kind.shape)
    is_whole = count == math.prod(shape) or (count == 1 and value.shape is not None)
    if not (kind.fits(shape) and is_whole):
        return None
    if "float" not in kind.dtype and not all(re.fullmatch(_INTEGER, n) for n in value.numbers):
        return None
    return StatedValue(value.numbers, shape, kind.element)


def _tolerance(values: Sequence[StatedValue]) -> tuple[float, float] | None:
    """Wide enough for the digits that were printed; None where the default is."""
    floats = [value for value in values if BY_ELEMENT[value.element].name in DEFAULT_TOLERANCES]
    numbers = [number for value in floats for number in value.numbers]
    plain = [len(n.partition(".")[2]) for n in numbers if "e" not in n]
    short = [len(n.partition("e")[0].partition(".")[2]) for n in numbers if "e" in n]
    if not floats or all(float(n).is_integer() for n in numbers if "n" not in n):
        return None
    rtol, atol = max(DEFAULT_TOLERANCES[BY_ELEMENT[value.element].name] for value in floats)
    atol *= min(1.0, max(abs(float(n)) for n in numbers if "n" not in n))
    relative = _ROUNDING * 10.0 ** -max(short) if any(short) else 0.0
    absolute = _ROUNDING * 10.0 ** -max(plain) if any(plain) else 0.0
    if relative <= rtol / 2 and absolute <= atol / 10:
        return None
    return float(f"{rtol + relative:.2g}"), float(f"{atol + absolute:.2g}")


def _function(head: str, values: Sequence[StatedValue]) -> str:
    lines = [line for value in values for line in _tensor(value)]
    body = "".join(f"        {line}\n" for line in lines)
    return f"def {head}:\n    return (\n{body}    )\n" if lines else f"def {head}:\n    return ()\n"


def _tensor(value: StatedValue) -> list[str]:
    dtype = BY_ELEMENT[value.element].name
    if "float" in dtype:
        reals = map(float, value.numbers)
        numbers = [repr(x) if math.isfinite(x) else f'float("{x}")' for x in reals]
    else:
        integers = [int(number.partition(".")[0]) for number in value.numbers]
        numbers = list(map(str, integers))
        # A signless type has whatever sign its numbers need.
        if dtype.startswith("int") and max(integers) >= 1 << (int(dtype[3:]) - 1):
            dtype = f"u{dtype}"
    if len(numbers) == 1:
        return [f"torch.full({value.shape}, {numbers[0]}, dtype=torch.{dtype}),"]
    rows = textwrap.wrap(", ".join(numbers), 84, break_on_hyphens=False)
    rows = [f"    {'[' if n == 0 else ' '}{row}" for n, row in enumerate(rows)]
    rows[-1] += "],"
    return ["torch.tensor(", *rows, f"    dtype=torch.{dtype},", f").reshape({value.shape}),"]
