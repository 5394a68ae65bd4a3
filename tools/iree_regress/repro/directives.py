"""Directive lines: their syntax, and whether each value is well formed."""

import math
import re
import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self

from iree_regress.repro import substitutions
from iree_regress.repro.conditions import check_condition, evaluate_list, names_a_version
from iree_regress.repro.patterns import Symptom
from iree_regress.system.sizes import parse_size
from iree_regress.toolchain.targets import FAMILIES

METRICS = ("shared-memory", "scratch", "registers", "spills", "dispatches")
EXPRESSIONS = ("XFAIL", "REQUIRES", "UNSUPPORTED")


class MalformedLine(ValueError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class Directive:
    name: str
    conditions: tuple[str, ...]
    value: str
    line: int


@dataclass(frozen=True)
class Limit:
    metric: str
    budget: int

    @classmethod
    def parse(cls, text: str) -> Self:
        metric, found, budget = (part.strip() for part in text.partition("<="))
        if not found or metric not in METRICS:
            raise ValueError(f"expected METRIC <= VALUE, with one of {', '.join(METRICS)}")
        return cls(metric, parse_size(budget))


def comma_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _matching(pattern: str, wanted: str) -> Callable[[str], None]:
    def check(text: str) -> None:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"expected {wanted}, not '{text}'")

    return check


def _substituting(*allowed: str) -> Callable[[str], None]:
    def check(text: str) -> None:
        for name in substitutions.names_in(text):
            if name not in allowed:
                known = ", ".join(f"%{other}" for other in allowed)
                raise ValueError(f"%{name} cannot be used here; there are {known}")

    return check


def _check_flags(text: str) -> None:
    _substituting(*substitutions.LIT_NAMES)(text)
    if not shlex.split(text)[0].startswith("-"):
        raise ValueError(f"expected flags, which start with '-', not '{text}'")


def _check_expectation(text: str) -> None:
    if not Symptom.parse(text).pattern:
        raise ValueError("expected OUTCOME: PATTERN; without a pattern any failure would do")


def _check_targets(text: str) -> None:
    for family in comma_list(text) or [text]:
        if family not in FAMILIES:
            raise ValueError(f"'{family}' is not a target family ({', '.join(FAMILIES)})")


def _check_timeout(text: str) -> None:
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) or not 0 < float(text) < math.inf:
        raise ValueError(f"expected a number of seconds, not '{text}'")


def _check_expression(text: str) -> None:
    evaluate_list(text, names_a_version)


_INPUT_NAMES = (*substitutions.LIT_NAMES, *substitutions.BEFORE_COMPILE_NAMES)
_PIN = r"[A-Za-z0-9][\w.-]*==[\w.+]+"

CHECKS: dict[str, Callable[[str], object]] = {
    "ISSUE": _matching(r"https?://\S+", "a URL"),
    "BUG": Symptom.parse,
    "EXPECT": _check_expectation,
    "TARGETS": _check_targets,
    "FLAGS": _check_flags,
    "RUN-FLAGS": _check_flags,
    "DEVICES": _matching(r"[1-9][0-9]?", "a number from 1 to 99"),
    "INPUT": _substituting(*_INPUT_NAMES),
    "PACKAGES": _matching(rf"{_PIN}(\s*,\s*{_PIN})*", "pins such as torch-mlir==20261001"),
    "REFERENCE": _matching(r".+\.py", "a Python file"),
    "RUN": _substituting(*_INPUT_NAMES, *substitutions.AFTER_COMPILE_NAMES),
    "LIMIT": Limit.parse,
    "ENTRY": _matching(r"\S+", "a function's name"),
    "TIMEOUT": _check_timeout,
    "TAGS": _matching(r"[^,]+(,[^,]+)*,?", "tags with commas between them"),
} | dict.fromkeys(EXPRESSIONS, _check_expression)

DIRECTIVE = re.compile(rf"\s*//+\s*({'|'.join(CHECKS)})(?:\(([^)]*)\))?:(.*)")


def parse_directives(lines: Iterable[tuple[int, str]]) -> tuple[Directive, ...]:
    """From numbered lines. As in lit, a backslash at the end joins the next line of that name."""
    directives: list[Directive] = []
    for number, text in lines:
        if not (match := DIRECTIVE.match(text)):
            continue
        listed = () if match[2] is None else tuple(c.strip() for c in match[2].split(","))
        directive = Directive(match[1], listed, match[3].strip(), number)
        if directives and directives[-1].value.endswith("\\"):
            first = directives.pop()
            if first.name != directive.name or listed not in ((), first.conditions):
                raise _unfinished(first)
            directive = replace(first, value=first.value[:-1] + directive.value)
        directives.append(directive)
    for directive in directives:
        _check(directive)
    return tuple(directives)


def _unfinished(directive: Directive) -> MalformedLine:
    message = f"{directive.name}: it ends in a backslash, but no {directive.name} line goes on"
    return MalformedLine(directive.line, message)


def _check(directive: Directive) -> None:
    if directive.value.endswith("\\"):
        raise _unfinished(directive)
    try:
        for condition in directive.conditions:
            check_condition(condition)
        if not directive.value:
            raise ValueError("the value is missing")
        if "\0" in directive.value:
            raise ValueError("the value holds a NUL character")
        CHECKS[directive.name](directive.value)
    except ValueError as error:
        raise MalformedLine(directive.line, f"{directive.name}: {error}") from None
