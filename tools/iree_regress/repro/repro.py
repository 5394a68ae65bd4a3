"""A repro file, read and checked."""

import itertools
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from iree_regress.failures.failure import Outcome
from iree_regress.mlir import source
from iree_regress.repro import lit_tree, substitutions
from iree_regress.repro.directives import (
    DIRECTIVE,
    EXPRESSIONS,
    Directive,
    MalformedLine,
    before_end,
    comma_list,
    parse_directives,
)
from iree_regress.repro.fixes import Fix
from iree_regress.repro.patterns import Symptom
from iree_regress.repro.reachability import check_reachable
from iree_regress.repro.respellings import Respeller, Respelling, load_respellings
from iree_regress.repro.typos import check_for_typos, check_prefixes, check_that_checks_are_read
from iree_regress.system.faults import Fault
from iree_regress.system.files import file_digest

_IN_PLAIN_TESTS = {"RUN", *EXPRESSIONS, "ISSUE", "FIX", "BUG", "NO-FILECHECK", "TAGS", "TIMEOUT"}


@dataclass(frozen=True)
class Repro:
    id: str
    path: Path
    corpus: Path | None
    """The folder that holds its repros/ and golden/; None for a loose file."""
    summary: str
    directives: tuple[Directive, ...]
    untidy: bool
    stamp: tuple[int, int] | None = field(default=None, compare=False)
    """Its size and time of change when it was read."""
    passed_over: str = ""
    """Why it is no test, for a file that only lies among lit's."""

    @classmethod
    def load(cls, path: Path, id: str | None = None, corpus: Path | None = None) -> Self:
        """With no more than a path, a loose file. `corpus.load_repro` finds its corpus too."""
        path = path.absolute()
        try:
            stamp = _stamp(path)
            scan = source.scan(path)
            directives = parse_directives(head := before_end(scan.comments))
            summary = _opening(scan.comments)
            repro = cls(id or path.stem, path, corpus, summary, directives, scan.untidy, stamp)
            check_for_typos(head, directives, plain=repro.plain)
            if not repro.lit_config:  # A lit suite's verdicts are lit's, dead checks and all.
                check_that_checks_are_read(scan.comments, directives)
            check_reachable(directives, plain=repro.plain)
            repro._check_references()
        except MalformedLine as error:
            raise Fault(f"{path}:{error.line}: {error}") from None
        except OSError as error:
            raise Fault(f"{path}: {error.strerror}") from None
        return repro

    def named(self, name: str) -> list[Directive]:
        """Whatever their conditions."""
        return [directive for directive in self.directives if directive.name == name]

    @property
    def issues(self) -> list[str]:
        return [directive.value for directive in self.named("ISSUE")]

    @property
    def fixes(self) -> list[tuple[Fix, tuple[str, ...]]]:
        """Each with its conditions."""
        return [(Fix.parse(line.value), line.conditions) for line in self.named("FIX")]

    @property
    def tags(self) -> list[str]:
        return [tag for directive in self.named("TAGS") for tag in comma_list(directive.value)]

    @cached_property
    def own_reference(self) -> Path | None:
        beside = self.path.with_suffix(".py")
        return beside if beside.is_file() else None

    @property
    def references(self) -> list[Path]:
        """Each reference that it may use; the one that no condition selects comes first."""
        lines = sorted(self.named("REFERENCE"), key=lambda line: bool(line.conditions))
        named = [self.path.parent / line.value for line in lines]
        if self.own_reference and all(line.conditions for line in lines):
            return [self.own_reference, *named]
        return named

    @cached_property
    def plain(self) -> bool:
        """A plain lit test: only its RUN lines run, once, with no target."""
        runs = self.named("RUN")
        names = {name for run in runs for name in substitutions.names_in(run.value)}
        return (
            bool(runs or self.passed_over)
            and not any(run.conditions for run in runs)
            and names <= set(substitutions.LIT_NAMES)
            and all(directive.name in _IN_PLAIN_TESTS for directive in self.directives)
            and not self.references
        )

    @cached_property
    def lit_config(self) -> Path | None:
        """That of the lit suite to which a plain test outside a corpus belongs."""
        return lit_tree.config_around(self.path.parent) if self.plain and not self.corpus else None

    @cached_property
    def filecheck_options(self) -> tuple[str, ...]:
        return lit_tree.filecheck_options(self.lit_config) if self.lit_config else ()

    @property
    def respeller(self) -> Respeller:
        return Respeller(self.path, frozenset(check_prefixes(self.directives)))

    @cached_property
    def respellings(self) -> tuple[Respelling, ...]:
        """Those of its corpus that change its text, on whichever releases."""
        return self.respeller.touching(load_respellings(self.corpus)) if self.corpus else ()

    @cached_property
    def content_digest(self) -> str:
        return file_digest(self.path)

    @property
    def edited(self) -> bool:
        """Since it was read, so that a result may come of old directives and new code."""
        return self.stamp not in (None, _stamp(self.path))

    def golden(self, suffix: str) -> Path | None:
        return self.corpus / "golden" / f"{self.id}{suffix}" if self.corpus else None

    def _check_references(self) -> None:
        for line in self.named("REFERENCE"):
            if not (self.path.parent / line.value).is_file():
                raise MalformedLine(line.line, f"REFERENCE: there is no file {line.value}")
        for line in self.named("BUG") + self.named("EXPECT"):
            if Symptom.parse(line.value).outcome is Outcome.WRONG and not self.references:
                raise MalformedLine(
                    line.line, f"{line.name}: `wrong` needs a reference, {self.path.stem}.py"
                )


def _stamp(path: Path) -> tuple[int, int]:
    stat = path.stat()
    return stat.st_size, stat.st_mtime_ns


def _opening(comments: list[tuple[int, str]]) -> str:
    """The prose that the file opens with."""
    lines = (
        text.strip().lstrip("/").strip()
        if number == expected and text.lstrip().startswith("//") and not DIRECTIVE.match(text)
        else ""
        for expected, (number, text) in enumerate(comments, 1)
    )
    return " ".join(itertools.takewhile(bool, lines))
