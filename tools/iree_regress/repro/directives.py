"""Directive lines: their syntax, and whether each value is well formed."""

import math
import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from iree_regress.repro import substitutions
from iree_regress.repro.conditions import (
    Context,
    check_condition,
    holds,
    names_in,
    truths,
    version_in,
)
from iree_regress.repro.fixes import Fix, is_prose
from iree_regress.repro.patterns import Symptom
from iree_regress.system.sizes import parse_size
from iree_regress.toolchain.targets import FAMILIES

METRICS = (
    *("module-size", "dispatches", "shared-memory", "scratch"),
    *("registers", "spills", "instructions"),
)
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

    def applies(self, context: Context) -> bool:
        return all(holds(condition, context) for condition in self.conditions)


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


def families(directives: Sequence[Directive], context: Context) -> tuple[str, ...]:
    """Those that the TARGETS lines name; empty for all."""
    lines = (line for line in directives if line.name == "TARGETS" and line.applies(context))
    return tuple(family for line in lines for family in comma_list(line.value))


def exclusion(directives: Sequence[Directive], context: Context) -> str:
    """The REQUIRES or UNSUPPORTED line that rules the file out, if one does."""
    for name, ruling_out in (("REQUIRES", False), ("UNSUPPORTED", True)):
        for line in directives:
            applies = line.name == name and line.applies(context)
            if applies and ruling_out in truths(line.value, context):
                return f"{name}: {line.value}"
    return ""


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
    for name in names_in(text):
        version_in(name)


_INPUT_NAMES = (*substitutions.LIT_NAMES, *substitutions.BEFORE_COMPILE_NAMES)
_LINE_NUMBER = re.compile(r"%\(line(?: *([+-]) *([0-9]{1,9}))?\)")
_QUOTED = re.compile(r"""\\\S|'[^']*'|"(?:[^"\\]|\\.)*\"""")
_PIN = r"[A-Za-z0-9][\w.-]*==[\w.+]+"

CHECKS: dict[str, Callable[[str], object]] = {
    "ISSUE": _matching(r"https?://\S+", "a URL"),
    "FIX": Fix.parse,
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
    "NO-FILECHECK": _matching(r".+", "the reason"),
    "LIMIT": Limit.parse,
    "ENTRY": _matching(r"\S+", "a function's name"),
    "TIMEOUT": _check_timeout,
    "TAGS": _matching(r"[^,]+(,[^,]+)*,?", "tags with commas between them"),
} | dict.fromkeys(EXPRESSIONS, _check_expression)

DIRECTIVE = re.compile(rf"\s*//+\s*({'|'.join(CHECKS)})(?:\(([^)]*)\))?:(.*)")


def before_end(lines: Sequence[tuple[int, str]]) -> Sequence[tuple[int, str]]:
    """lit reads no directive after a line that finishes with `END.`"""
    for index, (number, text) in enumerate(lines):
        if text.endswith("END.") and not DIRECTIVE.match(text) and text.count("END.") == 1:
            word = text.split()[-1].lstrip("/")
            if word != "END." and any(DIRECTIVE.match(later) for _, later in lines[index:]):
                message = f"lit takes '{word}' for END. and ignores the directives below: reword it"
                raise MalformedLine(number, message)
            return lines[:index]
    return lines


def parse_directives(lines: Iterable[tuple[int, str]]) -> tuple[Directive, ...]:
    """From numbered lines. As in lit, a backslash at the end joins the next line of that name."""
    directives: list[Directive] = []
    unfinished: dict[str, int] = {}
    for number, text in lines:
        if not (match := DIRECTIVE.match(text)):
            continue
        name, value = match[1], match[3].rstrip()
        if name == "FIX" and match[2] is None and is_prose(value.strip()):
            continue
        listed = () if match[2] is None else tuple(c.strip() for c in match[2].split(","))
        if name in ("RUN", "INPUT"):
            value = _with_line_numbers(value, number)
        index = unfinished.pop(name, len(directives))
        if index == len(directives):
            directives.append(Directive(name, listed, value.strip(), number))
        elif listed in ((), (first := directives[index]).conditions):
            directives[index] = replace(first, value=_joined(first, value))
        else:
            raise _unfinished(first)
        if value.endswith("\\"):
            unfinished[name] = index
    for directive in directives:
        _check(directive)
    return tuple(directives)


def _with_line_numbers(command: str, line: int) -> str:
    return _LINE_NUMBER.sub(lambda m: str(line + int(f"{m[1] or ''}{m[2] or 0}")), command)


def _joined(first: Directive, continuation: str) -> str:
    """lit keeps the blanks that open a RUN line's continuation. Those that mean nothing to the
    shell are dropped, so that indenting a line does not outdate its record."""
    start = first.value[:-1]
    is_between_words = start[-1:] in " \t" and not re.search(r"""['"\\]""", _QUOTED.sub("", start))
    keeps_blanks = first.name == "RUN" and not is_between_words
    return start + (continuation if keeps_blanks else continuation.lstrip())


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
