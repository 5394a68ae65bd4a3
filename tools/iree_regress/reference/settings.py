"""TOLERANCE and CHECK_ARGUMENTS. A setting that would have no effect is refused."""

import ast
import difflib
from dataclasses import replace
from pathlib import Path
from typing import Any

from iree_regress.reference.values import Tolerance, Values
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


def with_settings(values: Values, defined: dict[str, Any]) -> Values:
    """With what a reference's globals say."""
    if not isinstance(check_arguments := defined.get("CHECK_ARGUMENTS", True), bool):
        raise Fault(f"CHECK_ARGUMENTS is {check_arguments!r}, not True or False")
    given = defined.get("TOLERANCE")
    by_subject = given if isinstance(given, dict) else {}
    tolerance = None if given is None or given is by_subject else _pair(given, "TOLERANCE")
    calls, unused = [], dict(by_subject)
    for prefix, call in values.labelled():
        tolerances = {}
        for subject in call.computed:
            # The key that says most about the call comes last, and stands.
            for key in (subject, f"{call.entry}: {subject}", prefix + subject):
                if key in by_subject:
                    tolerances[subject] = _pair(by_subject[key], f"TOLERANCE[{key!r}]")
                    unused.pop(key, None)
        calls.append(
            replace(
                call, tolerance=tolerance, tolerances=tolerances, check_arguments=check_arguments
            )
        )
    if unused:
        subjects = [prefix + name for prefix, call in values.labelled() for name in call.computed]
        computed = ", ".join(map(repr, subjects)) or "nothing"
        raise Fault(
            f"TOLERANCE names {next(iter(unused))!r}, but the reference computes {computed}"
        )
    return replace(values, calls=tuple(calls))


def _pair(given: Any, name: str) -> Tolerance:
    match given:
        case (int() | float() as rtol, int() | float() as atol) if 0 <= rtol < 1e30 > atol >= 0:
            return float(rtol), float(atol)
    raise Fault(f"{name} is {given!r}, not (rtol, atol) with two finite numbers >= 0")


def _is_not_run_on_import(node: ast.AST) -> bool:
    if isinstance(node, ast.If):
        return ast.unparse(node.test) == "__name__ == '__main__'"
    return isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
