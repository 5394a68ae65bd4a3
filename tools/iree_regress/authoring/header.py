"""The comments and directives that a repro opens with. Only this module writes them."""

import itertools
import os
import re
import shlex
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from iree_regress.mlir import source
from iree_regress.repro.conditions import Context, holds
from iree_regress.repro.directives import DIRECTIVE, Directive
from iree_regress.repro.repro import Repro
from iree_regress.repro.typos import check_prefixes

_WITH_FLAGS = ("FLAGS", "RUN-FLAGS")
_WITH_PATHS = (*_WITH_FLAGS, "RUN", "INPUT")
_OWN_FOLDER = re.compile(r"%%|%[Sp]")


@dataclass(frozen=True)
class Header:
    opening: tuple[str, ...]
    directives: tuple[Directive, ...]
    checks: tuple[str, ...] = ()
    """The lines that FileCheck reads."""
    home: Path | None = None
    """What %S stands for in the directives."""
    context: Context | None = None
    """The target and toolchain for which `flags` reads the conditions."""

    @classmethod
    def of(cls, repro: Repro, context: Context | None, extra_flags: Sequence[str]) -> Self:
        comments = source.scan(repro.path).comments
        prose = (
            text if number == expected and re.match(r"//+\s*\w", text) else ""
            for expected, (number, text) in enumerate(comments, 1)
        )
        prefixes = "|".join(check_prefixes(repro.directives))
        check = re.compile(rf"(?<!/)//++\s*+({prefixes})[\w{{}}-]*+:.*")
        opening = itertools.takewhile(
            lambda text: text and not DIRECTIVE.match(text) and not check.match(text), prose
        )
        checks = [found[0] for _, text in comments if (found := check.search(text))]
        header = cls(tuple(opening), repro.directives, tuple(checks), repro.path.parent, context)
        if extra_flags and not repro.plain:
            return header.adding("FLAGS", shlex.join(extra_flags).replace("%", "%%"))
        return header

    @property
    def flags(self) -> list[str]:
        """Those in force on this target and toolchain."""
        lines = filter(self._gives_flags, self.directives)
        return [flag for line in lines for flag in _flags_in(line)]

    def without_flags(self, dropped: Collection[str]) -> Self:
        def shortened(line: Directive) -> Directive:
            kept = [flag for flag in _flags_in(line) if flag not in dropped]
            return replace(line, value=" ".join(kept))

        lines = (shortened(line) if self._gives_flags(line) else line for line in self.directives)
        return replace(self, directives=tuple(line for line in lines if line.value))

    def without(self, *names: str, where: Callable[[str], object] = bool) -> Self:
        kept = (line for line in self.directives if not (line.name in names and where(line.value)))
        return replace(self, directives=tuple(kept))

    def adding(self, name: str, value: str, *conditions: str) -> Self:
        return replace(self, directives=(*self.directives, Directive(name, conditions, value, 0)))

    def setting(self, name: str, value: str) -> Self:
        return self.without(name).adding(name, value)

    def text(self, folder: Path) -> str:
        """For a file in `folder`, from where %S still has to find the repro's other files."""
        way = os.path.relpath((self.home or folder).resolve(), folder.resolve())
        detour = "" if way == "." else f"/{shlex.quote(way).replace('%', '%%')}"
        lines = [*self.opening, "//"] if self.opening and self.directives else [*self.opening]
        for line in self.directives:
            value = line.value
            if line.name in _WITH_PATHS:
                value = _OWN_FOLDER.sub(lambda m: m[0] + detour * (m[0] != "%%"), value)
            conditions = f"({', '.join(line.conditions)})" if line.conditions else ""
            lines.append(f"// {line.name}{conditions}: {value}")
        if any(line.name == "RUN" for line in self.directives):
            lines += self.checks
        return "".join(f"{line}\n" for line in lines)

    def _gives_flags(self, line: Directive) -> bool:
        context = self.context
        applies = all(context and holds(condition, context) for condition in line.conditions)
        return line.name in _WITH_FLAGS and applies


def _flags_in(line: Directive) -> list[str]:
    """Each as it is written, with the value that follows it as a word of its own."""
    flags: list[str] = []
    for word in shlex.split(line.value):
        if word.startswith("-"):
            flags.append(shlex.quote(word))
        else:
            flags[-1] += f" {shlex.quote(word)}"
    return flags
