"""Python expressions, laid out so that a formatter leaves them alone: an edit outdates a record."""

import json
import keyword
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

WIDTH = 100
_RESERVED = {"torch", "aten", "prims", "stored", "distinct", "generator", "min", "max", "l"}
_RESERVED |= {"onnx_op"}


@dataclass(frozen=True)
class Group:
    """Items between brackets, such as a call or a list."""

    opening: str
    items: tuple["Expression", ...]
    closing: str

    def __str__(self) -> str:
        is_single = self.opening == "(" and len(self.items) == 1
        return f"{self.opening}{', '.join(map(str, self.items))}{',' * is_single}{self.closing}"


Expression = str | Group


def call(function: str, *arguments: Expression, then: str = "") -> Group:
    return Group(f"{function}(", arguments, f"){then}")


def listed(items: Iterable[Expression]) -> Group:
    return Group("[", tuple(items), "]")


def prefixed(prefix: str, expression: Expression) -> Expression:
    if isinstance(expression, str):
        return prefix + expression
    return Group(prefix + expression.opening, expression.items, expression.closing)


def literal(value: object) -> Expression:
    if isinstance(value, list | tuple):
        return listed(map(literal, value))
    if isinstance(value, str):
        return json.dumps(value)
    if isinstance(value, float) and not math.isfinite(value):
        return "torch.nan" if math.isnan(value) else "torch.inf" if value > 0 else "-torch.inf"
    return repr(value).replace("e+", "e")


def lines(expression: Expression, depth: int = 1, end: str = "") -> list[str]:
    indent = "    " * depth
    flat = f"{indent}{expression}{end}"
    if len(flat) <= WIDTH or isinstance(expression, str):
        return [flat]
    inner = [line for item in expression.items for line in lines(item, depth + 1, ",")]
    return [indent + expression.opening, *inner, indent + expression.closing + end]


class Names:
    """A Python name of its own for each SSA name."""

    def __init__(self) -> None:
        self._taken = set(_RESERVED)

    def fresh(self, ssa_name: str, hint: str = "value") -> str:
        name = re.sub(r"[^a-z0-9]+", "_", ssa_name.lower())[:40].strip("_")
        if not name[:1].isalpha():
            name = f"{hint.strip('_').lower()}_{name}"
        while name in self._taken or keyword.iskeyword(name):
            name += "_"
        self._taken.add(name)
        return name
