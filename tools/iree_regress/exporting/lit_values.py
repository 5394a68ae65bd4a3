"""RUN lines that check a module's values with iree-run-module's own --expected_output."""

import math
import shlex
import textwrap
from dataclasses import dataclass, field

import numpy as np

from iree_regress.evaluation.comparing import Compared, entries_of, module_of
from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.calls import execute_in_order
from iree_regress.execution.executor import Executor
from iree_regress.exporting.subject import Subject
from iree_regress.failures.failure import Difference, Mismatch, Stage
from iree_regress.mlir.dtypes import BY_NAME
from iree_regress.reference.oracle import expected_values
from iree_regress.reference.values import Array
from iree_regress.reproducer.call import LOADER, CheckedCall
from iree_regress.reproducer.program import Unportable
from iree_regress.reproducer.script import device_of

MOST_ELEMENTS = 2048
MODULE = "%t.vmfb"
_THRESHOLDS = ("f16", "bf16", "f32", "f64")
_WIDTH = 80
_NO_NAN = (
    "Some releases let a NaN pass for any expected number.",
    "PRINTED-NOT: {{[ =[-](NAN|nan)}}",
)


@dataclass
class ValueCheck:
    lines: list[str] = field(default_factory=list)
    """A newline in one is where it may be broken."""
    comments: list[str] = field(default_factory=list)


def value_check(subject: Subject, work: Workspace) -> ValueCheck:
    """`work` holds the compiled module."""
    plan, check = subject.plan, ValueCheck()
    recipe = plan.recipe
    words = ["iree-run-module", *[f"--device={device_of(plan)}"] * recipe.devices]
    words += [*map(shlex.quote, recipe.run_flags), f"--module={MODULE}"]
    if not recipe.reference:
        check.lines.append(" ".join([*words, *_through(LOADER, check)]))
        return check
    values = expected_values(plan.repro, recipe.reference)
    entries, known = entries_of(work, values), subject.known_mismatches
    calls = []
    for number, (prefix, call) in enumerate(values.labelled()):
        if len(entries[number].results) != len(call.results):
            raise Unportable("the module gives another number of results than its reference")
        subjects = [*(prefix + part for part in call.computed), *known]
        checked = CheckedCall.of(entries, values, number, subjects)
        calls += [(prefix, checked)] * bool(checked.compared)
    arrays = [array for _, checked in calls for array in checked.inputs.values()]
    arrays += [value.expected for _, checked in calls for value in checked.compared]
    if (count := sum(_written(array).size for array in arrays)) > MOST_ELEMENTS:
        raise Unportable(f"they have {count:,} elements, and a test holds {MOST_ELEMENTS:,}")
    if any(array.dtype.kind == "c" for array in arrays):
        raise Unportable("iree-run-module reads no complex numbers from its command line")
    for prefix, checked in calls:
        own = {key.removeprefix(prefix): known[key] for key in known if key.startswith(prefix)}
        _check_call(subject, work, checked, own, [*words], check)
    return check


def _check_call(
    subject: Subject,
    work: Workspace,
    checked: CheckedCall,
    known: dict[str, Mismatch],
    words: list[str],
    check: ValueCheck,
) -> None:
    entry = checked.call.entry
    if not all(port.is_buffer for port in entry.results):
        raise Unportable("iree-run-module compares a scalar result with no tolerance")
    labels = _labels(subject, work, checked)
    thresholds = _thresholds(checked.compared, labels, known)
    function = [f"--function={shlex.quote(entry.name)}"]
    words += _through(checked.caller, check, len(checked.earlier)) if checked.caller else function
    for array in checked.inputs.values():
        words.append(f"--input={_text(array, BY_NAME[array.dtype.name].label)}")
    call = " ".join(words)
    expected = map(_text, (value.expected for value in checked.compared), labels)
    flags = [f"--expected_output={text}" for text in expected]
    flags += [f"--expected_{label}_threshold={size:.2g}" for label, size in thresholds.items()]
    check.lines.append(" ".join([call, *flags]))
    if thresholds and not any(np.isnan(value.expected).any() for value in checked.compared):
        most = max(value.expected.size for value in checked.compared)
        printing = f"--output_max_element_count={most} | FileCheck %s --check-prefix=PRINTED"
        check.lines.append(f"{call} {printing}")
        check.comments += [line for line in _NO_NAN if line not in check.comments]
    elif any(mismatch.difference is Difference.NAN for mismatch in known.values()):
        raise Unportable("--expected_output may let a NaN pass for a number, and NaNs are due too")


def _through(caller: str, check: ValueCheck, number: int = 0) -> list[str]:
    """A test is one file, so the calling module stands in its comments."""
    label = f"CALLER{number or ''}"
    for line in caller.splitlines():
        check.comments.append(line[3:] if line.startswith("// ") else f"{label}: {line}")
    compile_it = "iree-compile --compile-mode=vm - -o %t.caller.vmfb"
    check.lines.append(f"sed -n 's|^// {label}: ||p' %s | {compile_it}")
    return ["--module=%t.caller.vmfb", "--function=call"]


def _labels(subject: Subject, work: Workspace, checked: CheckedCall) -> list[str]:
    """The types as the runtime names them, since it takes an `i8` for no `ui8`."""
    executor = subject.plan.executor()
    if not isinstance(executor, Executor):
        raise Unportable(f"they cannot be tried here: {executor.reason}")
    outputs, stop = execute_in_order(
        executor, work, module_of(work), [*checked.earlier, checked.call]
    )
    labels = [BY_NAME[value.expected.dtype.name].label for value in checked.compared]
    if stop:
        return labels
    for index, value in enumerate(checked.compared):
        output = value.among(outputs)
        # An argument keeps the type that it was given.
        if value.stage is Stage.RESULT and output.read_as(value.expected.dtype.name) is not None:
            # An input that is returned keeps its type, which is signed only when read from a .npy.
            labels[index] = output.label.replace("si", "i")
    return labels


def _thresholds(
    compared: tuple[Compared, ...], labels: list[str], known: dict[str, Mismatch]
) -> dict[str, float]:
    """iree-run-module takes one absolute threshold for each type: the widest that is needed."""
    thresholds: dict[str, float] = {}
    for value, label in zip(compared, labels, strict=True):
        rtol, atol = value.tolerance
        if label in _THRESHOLDS:
            needed = atol + rtol * _largest(value.expected)
            thresholds[label] = max(thresholds.get(label, 0.0), needed)
        elif atol or rtol:
            raise Unportable(f"iree-run-module has no threshold for {label}")
    for value, label in zip(compared, labels, strict=True):
        if label not in thresholds:
            continue
        error, mismatch = _largest(value.expected) or math.inf, known.get(value.part)
        if mismatch and mismatch.difference is Difference.ELEMENTS and not mismatch.varies:
            error = abs(float(mismatch.actual) - float(mismatch.expected))
        if error <= thresholds[label]:
            raise Unportable(
                f"iree-run-module has only an absolute threshold, and the {thresholds[label]:.2g} "
                f"that the largest {label} needs would let a wrong {value.part} pass"
            )
    return thresholds


def _largest(array: Array) -> float:
    sizes = abs(array.astype(np.float64))
    return float(sizes[np.isfinite(sizes)].max(initial=0.0))


def _written(array: Array) -> Array:
    """One element stands for all, if they are the same."""
    flat = array.reshape(-1)
    return flat[:1] if flat.tobytes() == flat[:1].tobytes() * flat.size else flat


def _text(array: Array, label: str) -> str:
    elements = _written(array)
    if elements.dtype.kind in "biu":  # As the label reads the same bits.
        elements = elements.view(f"{'u' if label.startswith('u') else 'i'}{elements.itemsize}")
    elif elements.itemsize < 4:  # The runtime reads an f32, and some releases then cut it short.
        elements = elements.astype(np.float32)
    numbers = " ".join(str(element).removesuffix(".0") for element in elements)
    if array.dtype.kind == "b":  # Some releases read an i1 as a byte in hexadecimal.
        numbers = " ".join(f"{int(element):02}" for element in array.reshape(-1))
    text = f"{''.join(f'{size}x' for size in array.shape)}{label}={numbers}"
    return '"{}"'.format("\n".join(textwrap.wrap(text, _WIDTH, break_on_hyphens=False)))
