"""The folder, programs and substitutions of one evaluation."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from iree_regress.evaluation.plan import Plan
from iree_regress.evaluation.session import Session
from iree_regress.execution.workdir import Workdir
from iree_regress.mlir import source
from iree_regress.repro.recipe import Recipe
from iree_regress.repro.repro import Repro
from iree_regress.repro.substitutions import substitute_plain
from iree_regress.toolchain import releases
from iree_regress.toolchain.programs import Programs
from iree_regress.toolchain.targets import Target


@dataclass
class Workspace(Workdir):
    session: Session
    repro: Repro
    recipe: Recipe
    target: Target
    extra_flags: tuple[str, ...]
    packages: Path | None = None
    metrics: dict[str, float] = field(default_factory=dict)
    kept: bool = False

    @classmethod
    def of(cls, plan: Plan, programs: Programs, folder: Path, packages: Path | None) -> Self:
        place = (plan.toolchain, programs, folder, plan.recipe.timeout, plan.session)
        return cls(*place, plan.repro, plan.recipe, plan.target, plan.flags, packages)

    @cached_property
    def source(self) -> Path:
        """What %s stands for: the repro, or a copy of it that IREE's parser takes."""
        if self.recipe.respellings:
            copy = self.folder / "respelled" / self.repro.path.name
            copy.parent.mkdir(exist_ok=True)
            self.repro.respeller.write_copy(self.recipe.respellings, copy)
            return copy
        if not self.repro.untidy:
            return self.repro.path
        copy = self.folder / "source" / self.repro.path.name
        copy.parent.mkdir(exist_ok=True)
        source.write_tidy_copy(self.repro.path, copy)
        return copy

    @property
    def program(self) -> Path:
        """What is compiled."""
        return self.folder / "input.mlir" if self.recipe.input else self.source

    @property
    def input_size(self) -> int | None:
        return self.program.stat().st_size if self.program.exists() else None

    @property
    def module(self) -> Path:
        return self.folder / "module.vmfb"

    @property
    def dumps(self) -> Path:
        return self.folder / "dumps"

    @property
    def isa(self) -> Path:
        return self.folder / "isa.s"

    @property
    def python_reads(self) -> Path:
        """The log of what %python read."""
        return self.folder / "python.reads"

    def ir(self, phase: str) -> Path:
        return self.folder / f"{phase}.ir.mlir"

    def compile_command(self) -> list[str]:
        """What %compile stands for."""
        given = [*map(self.expand_flag, self.recipe.flags), *self.extra_flags]
        flags = self.target.compile_flags(self.programs, self.recipe.devices, given)
        if self._must_be_told_of_torch():
            flags.insert(0, "--iree-input-type=torch")
        return [str(self.programs.compiler), *flags]

    def bare_compile(self) -> list[str]:
        """The compile as the reader would run it, without the flags that only observe."""
        return [*self.compile_command(), str(self.program), "-o", str(self.module)]

    def expand_flag(self, flag: str) -> str:
        return substitute_plain(flag, self.words)

    def words(self, name: str) -> Sequence[str]:
        """The value of a substitution, by its name without the percent sign."""
        if name == "compile":
            return ["iree-compile", *self.compile_command()[1:]]
        if name.startswith("{ir:"):
            return [str(self.ir(name[4:-1]))]
        values: dict[str, str | Path] = {
            "%": "%",
            "s": self.source,
            "S": self.repro.path.parent,
            "p": self.repro.path.parent,
            "t": self.folder / "scratch.tmp",
            "T": self.folder,
            "{pathsep}": os.pathsep,
            "python": sys.executable,
            "vmfb": self.module,
            "{isa}": self.isa,
        }
        return [str(values[name])]

    def _must_be_told_of_torch(self) -> bool:
        if not releases.FIRST_WITH_TORCH <= self.toolchain.version < releases.FIRST_TO_DETECT_TORCH:
            return False
        text = (
            self.program if self.program.exists() and self.program.stat().st_size else self.source
        )
        return any(b"!torch." in piece for piece in source.pieces(text))
