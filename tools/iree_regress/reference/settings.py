"""TOLERANCE and CHECK_ARGUMENTS. A setting that would have no effect is refused."""

import ast
import difflib
from pathlib import Path
from typing import Any

from iree_regress.reference.values import Tolerance
from iree_regress.system.faults import Fault

_MEANT = {name: "TOLERANCE" for name in ("TOLERANCE", "TOL", "RTOL", "ATOL")} | {
    name: "CHECK_ARGUMENTS" for name in ("CHECK_ARGUMENTS", "CHECK_ARGS", "CHECK_INPUTS")
}


def syntax_of(reference: Path) -> ast.Module | None:
    try:
        return ast.parse(reference.read_bytes())
    except (SyntaxError, ValueError):
        return None  # Running it will say what is wrong.


def check_spelling(reference: Path) -> None:
    """From the text, so that it holds for stored values too."""
    if not (tree := syntax_of(reference)):
        return
    nodes = list(ast.walk(tree))
    read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    nested = {inner for node in nodes if _is_not_run_on_import(node) for inner in ast.walk(node)}
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id not in read:
            name = node.id
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            name = node.attr if node.attr in _MEANT.values() else ""
        else:
            continue
        place = f"{reference}:{node.lineno}"
        if name in _MEANT.values():
            if node in nested or isinstance(node, ast.Attribute):
                raise Fault(f"{place}: {name} has no effect here: set it at the top of the file")
        elif node not in nested or name.isupper():
            cutoff = 0.8 if len(name) > 5 else 1.0
            if close := difflib.get_close_matches(name.upper(), _MEANT, 1, cutoff):
                raise Fault(f"{place}: nothing reads {name}: did you mean {_MEANT[close[0]]}?")


def settings_in(defined: dict[str, Any], subjects: list[str]) -> dict[str, Any]:
    """The fields of `Values` that a reference's globals give."""
    if not isinstance(check_arguments := defined.get("CHECK_ARGUMENTS", True), bool):
        raise Fault(f"CHECK_ARGUMENTS is {check_arguments!r}, not True or False")
    if not isinstance(given := defined.get("TOLERANCE"), dict):
        tolerance = None if given is None else _pair(given, "TOLERANCE")
        return {"check_arguments": check_arguments, "tolerance": tolerance}
    if unknown := [key for key in given if key not in subjects]:
        computed = ", ".join(map(repr, subjects)) or "nothing"
        raise Fault(f"TOLERANCE names {unknown[0]!r}, but the reference computes {computed}")
    tolerances = {key: _pair(pair, f"TOLERANCE[{key!r}]") for key, pair in given.items()}
    return {"check_arguments": check_arguments, "tolerances": tolerances}


def _pair(given: Any, name: str) -> Tolerance:
    match given:
        case (int() | float() as rtol, int() | float() as atol) if 0 <= rtol < 1e30 > atol >= 0:
            return float(rtol), float(atol)
    raise Fault(f"{name} is {given!r}, not (rtol, atol) with two finite numbers >= 0")


def _is_not_run_on_import(node: ast.AST) -> bool:
    if isinstance(node, ast.If):
        return ast.unparse(node.test) == "__name__ == '__main__'"
    return isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
