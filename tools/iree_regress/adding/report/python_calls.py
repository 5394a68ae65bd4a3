"""The calls in a report's Python whose arguments are constant numpy arrays. Nothing is run."""

import ast
import math
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_LONGEST_SCRIPT = 100_000
_MOST_ELEMENTS = 4096
_MOST_CALLS = 20
_OF_PYTHON = {"print", "append", "allclose", "assert_allclose", "array_equal", "save"}

Constant = tuple[list[float], tuple[int, ...]]
"""Its elements, or one that stands for all, and its shape."""


def calls_with_arrays(code: str) -> Iterator[tuple[str, list[Constant]]]:
    """For `module.NAME(...)` and `module["NAME"](...)`: the name and the arguments."""
    if "numpy" not in code or len(code) > _LONGEST_SCRIPT:
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    names: dict[str, Constant | None] = {}
    left = _MOST_CALLS
    for statement in statements:
        for node in ast.walk(statement):
            if left and isinstance(node, ast.Call) and node.args and (name := _callee(node)):
                arrays = [array for each in node.args if (array := _constant(each, names))]
                if len(arrays) == len(node.args) and name not in _OF_PYTHON:
                    left -= 1
                    yield name, arrays
        value = _constant(statement.value, names) if isinstance(statement, ast.Assign) else None
        # A name that is assigned in any other way, or whose elements are, is no longer known.
        for node in ast.walk(statement):
            match node:
                case ast.Name(name, ast.Store()):
                    names[name] = value
                case ast.Subscript(ast.Name(name), _, ast.Store()):
                    names[name] = None


def _callee(call: ast.Call) -> str:
    match call.func:
        case ast.Attribute(_, name) | ast.Subscript(_, ast.Constant(str(name))):
            return name
    return ""


def _constant(node: ast.expr, names: dict[str, Constant | None]) -> Constant | None:
    with suppress(ValueError, TypeError, IndexError, RecursionError, OverflowError):
        match node:
            case ast.Name(name):
                return names.get(name)
            case ast.Call(ast.Attribute(ast.Name("np" | "numpy"), maker), [first, *rest]):
                return _made(maker, ast.literal_eval(first), rest)
            case ast.Call(ast.Attribute(array, "astype")):
                return _constant(array, names)
            case ast.Call(ast.Attribute(array, "reshape"), sizes):
                known = _constant(array, names)
                return known and (known[0], _shape(list(map(ast.literal_eval, sizes))))
    return None


def _made(maker: str, first: Any, rest: list[ast.expr]) -> Constant | None:
    if maker in ("zeros", "ones", "full"):
        fill = ast.literal_eval(rest[0]) if maker == "full" else int(maker == "ones")
        return [fill + 0], _shape([first])
    if maker == "arange" and not rest and 0 < first <= _MOST_ELEMENTS:
        return [*range(first)], (first,)
    if maker not in ("array", "asarray"):
        return None
    level, shape = [first], []
    while isinstance(level[0], list | tuple):
        shape.append(len(level[0]))
        level = [element for row in level for element in row]
    return ([x + 0 for x in level], tuple(shape)) if len(level) == math.prod(shape) else None


def _shape(sizes: list[Any]) -> tuple[int, ...]:
    listed = sizes[0] if isinstance(sizes[0], list | tuple) else sizes
    if not all(isinstance(size, int) and size >= 0 for size in listed):
        raise ValueError("not a shape")
    return tuple(listed)
