"""What each pass did to a program, from the dumps of one compile."""

import gzip
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from iree_regress.failures.fingerprint import pass_stem

_BANNER = re.compile(r"^// -----// IR Dump After (?:\S*::)?(\w+).*\n", re.MULTILINE)
# Not the names of values and symbols: those are the author's words, and no part of the program.
_OP = re.compile(r"(?<![\w%@$./-])(?:[a-z][a-z0-9_]*\.[a-z_]|onnx\.)[\w.]*\w")
_ELEMENT = re.compile(r"(?<=[<x, ])(?:complex|b?f16|f64|f[468]E\w+|[su]?i(?:1|4|8|16))(?=[<>, ])")
_CONFIGURATION = re.compile(r"(?:lowering_config|translation_info)<(.*)")
_LINE_LIMIT = 4000


@dataclass(frozen=True)
class Effect:
    """Of all runs of one pass."""

    name: str
    made: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Trace:
    """An op here is any name with a dialect, so also an attribute or a type; or a rare dtype."""

    program: frozenset[str]
    """The ops of the input."""
    effects: dict[str, Effect]
    """By the stem of the pass's name, in the order in which they first changed the IR."""
    dynamic: bool
    """Whether the input has a dimension of unknown size."""
    configurations: frozenset[str]
    """The tile sizes and workgroup sizes that were chosen."""

    @property
    def ops(self) -> frozenset[str]:
        return self.program.union(*(effect.made for effect in self.effects.values()))


def program_only(text: str) -> Trace:
    """Of a program that is not compiled."""
    return Trace(frozenset(_count_ops(Counter(text.split("\n")))), {}, "?" in text, frozenset())


def read_trace(file: Path) -> Trace:
    """The first dump is the program as it was written."""
    with gzip.open(file, "rt", errors="replace") as dumps:
        _, _, program, *parts = _BANNER.split(dumps.read())
    effects: dict[str, Effect] = {}
    lines = Counter(program.split("\n"))
    configurations: set[str] = set()
    for name, dump in zip(parts[::2], parts[1::2], strict=True):
        # Errors and a stack may follow the module, and the last dump may be cut short.
        if not (module := dump.rpartition("\n}")[0]):
            continue
        before, lines = lines, Counter(module.split("\n"))
        new = lines - before
        change = _count_ops(new)
        change.subtract(_count_ops(before - lines))
        if "Strategy" in name:
            configurations.update(_sizes(new))
        known = effects.get(stem := pass_stem(name), Effect(name))
        effects[stem] = Effect(name, known.made.union(+change), known.removed.union(-change))
    return replace(program_only(program), effects=effects, configurations=frozenset(configurations))


def ops_in(text: str) -> list[str]:
    return _OP.findall(text) + _ELEMENT.findall(text)


@lru_cache(maxsize=1 << 16)
def _ops_of_line(line: str) -> list[str]:
    return ops_in(line.partition("//")[0])


def _count_ops(lines: Counter[str]) -> Counter[str]:
    ops: Counter[str] = Counter()
    for line, count in lines.items():
        for op in _ops_of_line(line[:_LINE_LIMIT]):
            ops[op] += count
    return ops


def _sizes(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        if found := _CONFIGURATION.search(line[:_LINE_LIMIT]):
            yield from re.findall(r"\[[\d, ]+\]", found[1])
