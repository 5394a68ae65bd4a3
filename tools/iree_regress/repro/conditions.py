"""Conditions on a directive, and lit's boolean expressions over them."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from iree_regress.toolchain.targets import FAMILIES, Target
from iree_regress.toolchain.versions import Version

MACHINE_FEATURES = ("llvm-filecheck", "torch", "system-linux", "system-darwin", "x86_64", "aarch64")

_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
_VERSION = re.compile(rf"iree\s*({'|'.join(_COMPARISONS)})\s*([\w.]+)")
_TOKEN = re.compile(rf"\s*({_VERSION.pattern}|&&|\|\||[!(),*]|[-+=.:\w]+)")
_MAX_TOKENS = 200
_CHIPS = [(name, chip) for name, family in FAMILIES.items() for chip in family.chips]
_NAMES = {*FAMILIES, *MACHINE_FEATURES, *(chip for _, chip in _CHIPS), *map(":".join, _CHIPS)}


@dataclass(frozen=True)
class Context:
    """What conditions are asked about."""

    target: Target
    version: Version
    features: frozenset[str] = frozenset()


def version_in(condition: str) -> Version | None:
    """A comparison with something that is no version is a ValueError."""
    match = _VERSION.fullmatch(condition)
    return Version.parse(match[2]) if match else None


def is_condition(name: str) -> bool:
    return name in _NAMES or bool(version_in(name))


def check_condition(condition: str) -> None:
    if not is_condition(condition):
        raise ValueError(
            f"unknown condition '{condition}'; use a family ({', '.join(FAMILIES)}), a chip, "
            f"a version (iree<3.3) or a feature ({', '.join(MACHINE_FEATURES)})"
        )


def holds(condition: str, context: Context) -> bool:
    if match := _VERSION.fullmatch(condition):
        bound = Version.parse(match[2])
        return bool(_COMPARISONS[match[1]](context.version.release_key, bound.release_key))
    target = context.target
    return condition in {target.family, target.chip, str(target), *context.features}


def truths(text: str, context: Context) -> list[bool]:
    return evaluate_list(text, lambda name: holds(name, context))


def names_in(text: str) -> list[str]:
    names = []

    def note(name: str) -> bool:
        names.append(name)
        return True

    evaluate_list(text, note)
    return names


def evaluate_list(text: str, truth: Callable[[str], bool]) -> list[bool]:
    """The value of each comma-separated expression; `truth` is asked about every name in them."""
    tokens: list[str] = []
    position = 0
    while text[position:].strip():
        if not (match := _TOKEN.match(text, position)) or len(tokens) > _MAX_TOKENS:
            raise ValueError(f"cannot read the expression from '{text[position:].strip()[:40]}' on")
        tokens.append(match[1])
        position = match.end()
    tokens.reverse()

    def take(token: str) -> bool:
        return tokens[-1:] == [token] and bool(tokens.pop())

    def either() -> bool:
        value = both()
        while take("||"):
            value |= both()
        return value

    def both() -> bool:
        value = operand()
        while take("&&"):
            value &= operand()
        return value

    def operand() -> bool:
        if take("!"):
            return not operand()
        if take("*") or take("true"):
            return True
        if take("("):
            value = either()
            if not take(")"):
                raise ValueError(f"a ')' is missing in '{text}'")
            return value
        if not tokens or tokens[-1] in ("&&", "||", ")", ","):
            raise ValueError(f"a condition is missing in '{text}'")
        return truth(tokens.pop())

    values = [either()]
    while take(","):
        values.append(either())
    if tokens:
        raise ValueError(f"unexpected '{tokens[-1]}' in '{text}'")
    return values
