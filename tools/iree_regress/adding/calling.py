"""A call of the module for a bug at run time that needs no right values: a hang or a crash."""

import re

from iree_regress.mlir import syntax
from iree_regress.mlir.dtypes import DTYPES
from iree_regress.mlir.tensor_types import TensorType

_DYNAMIC_SIZE = 4
_ELEMENTS = {
    dtype: element.removeprefix("s")
    for element, dtype in ((each.element, each.name) for each in DTYPES)
    if re.fullmatch(r"[su]?i\d+|b?f\d+", element)
}


def call_flags(program: str, entry: str) -> tuple[str, ...]:
    """For iree-run-module; none if the function takes other things than plain tensors.

    Integers are 0, since they may be indices, and floats are 1, since they may be divisors.
    """
    try:
        function = syntax.entry_function(program, entry or None)
    except syntax.Untranslatable:
        return ()
    if not re.fullmatch(r"[\w.-]+", function.name, re.ASCII):
        return ()
    flags = [f"--function={function.name}"]
    for kind in map(TensorType.parse, function.arguments.values()):
        if not kind or kind.dtype not in _ELEMENTS:
            return ()
        sizes = "".join(f"{_DYNAMIC_SIZE if size is None else size}x" for size in kind.shape)
        flags.append(f"--input={sizes}{_ELEMENTS[kind.dtype]}={int('float' in kind.dtype)}")
    return tuple(flags)
