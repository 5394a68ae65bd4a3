"""A repro in the making, and its files in a scratch corpus."""

import re
import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from iree_regress.repro.patterns import Symptom
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import FAMILIES

_OF_ONE_FAMILY = {
    "cpu": re.compile(r"--iree-(llvmcpu-|hal-target-backends)"),
    "rocm": re.compile(r"--iree-(rocm|hip)-"),
    "cuda": re.compile(r"--iree-(hal-)?cuda-"),
    "vulkan": re.compile(r"--iree-vulkan-"),
}
_KEEP_F64 = "--iree-input-demote-f64-to-f32=false"


@dataclass(frozen=True)
class Reference:
    text: str
    inputs: dict[str, Path] = field(default_factory=dict)
    """The files that it needs, by their paths from the repro's folder."""
    is_generated: bool = False
    has_f64: bool = False
    """Among its arguments or results, which IREE would otherwise narrow."""


@dataclass(frozen=True)
class Draft:
    program: Path
    """IR without comments."""
    summary: str = ""
    issue: str = ""
    tool: str = "iree-compile"
    flags: tuple[str, ...] = ()
    families: tuple[str, ...] = ()
    devices: int = 1
    entry: str = ""
    timeout: float | None = None
    call: tuple[str, ...] = ()
    """The flags with which a RUN line calls the module."""
    bugs: tuple[Symptom, ...] = ()
    reference: Reference | None = None

    def directives(self) -> list[str]:
        lines = [f"ISSUE: {self.issue}"] * bool(self.issue) + [f"BUG: {bug}" for bug in self.bugs]
        lines += [f"TIMEOUT: {self.timeout:g}"] if self.timeout else []
        if self.tool == "iree-opt":
            return [*lines, f"RUN: iree-opt %s -o %t {shlex.join(self.flags)}".rstrip()]
        lines += [f"TARGETS: {', '.join(self.families)}"] * bool(self.families)
        lines += [f"DEVICES: {self.devices}"] * (self.devices > 1)
        lines += [f"ENTRY: {self.entry}"] * bool(self.entry)
        needed = [_KEEP_F64] if self.reference and self.reference.has_f64 else []
        for flag in dict.fromkeys([*self.flags, *needed]):
            owners = (f for f, own in _OF_ONE_FAMILY.items() if f in FAMILIES and own.match(flag))
            family = "".join(f"({owner})" for owner in owners)
            lines.append(f"FLAGS{family}: {shlex.quote(flag)}")
        if self.call:
            call = shlex.join(self.call)
            lines.append(f"RUN(cpu): iree-run-module --device=local-task --module=%vmfb {call}")
        return lines

    def write(self, corpus: Path, id: str) -> Repro:
        """In place of whatever that scratch corpus held."""
        shutil.rmtree(corpus, ignore_errors=True)
        path = corpus / "repros" / f"{id}.mlir"
        path.parent.mkdir(parents=True)
        directives = self.directives()
        header = [
            f"// {self.summary}",
            *["//"] * bool(directives),
            *(f"// {d}" for d in directives),
        ]
        with path.open("wb") as file, self.program.open("rb") as program:
            file.write("".join(f"{line}\n" for line in header).encode())
            shutil.copyfileobj(program, file)
        if self.reference:
            path.with_suffix(".py").write_text(self.reference.text, "utf-8")
            for name, original in self.reference.inputs.items():
                (path.parent / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, path.parent / name)
        repro = Repro.load(path, id, corpus)
        if len(repro.directives) != len(directives):
            raise Fault(f"{id}: text from the report would be read as a directive")
        return repro
