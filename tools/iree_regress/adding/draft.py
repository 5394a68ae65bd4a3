"""A repro in the making, and its files in a scratch corpus."""

import re
import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from iree_regress.faults import Fault
from iree_regress.repro import source
from iree_regress.repro.patterns import Symptom
from iree_regress.repro.repro import Repro
from iree_regress.torch_dialect.syntax import without_comments

_OF_ONE_FAMILY = {
    "cpu": re.compile(r"--iree-(llvmcpu-|hal-target-backends)"),
    "rocm": re.compile(r"--iree-(rocm|hip)-"),
}
# The one attribute with which IR makes the compiler write a file.
_WRITES_A_FILE = re.compile(rb'static_library_output|"[\w\\]*\\[0-9a-fA-F]{2}[\w\\]*"\s*=')


@dataclass(frozen=True)
class Reference:
    text: str
    inputs: dict[str, Path] = field(default_factory=dict)
    """The files that it needs, by their paths from the repro's folder."""
    is_generated: bool = False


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
        for flag in self.flags:
            family = "".join(f"({f})" for f, own in _OF_ONE_FAMILY.items() if own.match(flag))
            lines.append(f"FLAGS{family}: {shlex.quote(flag)}")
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


def copy_without_comments(program: Path, copy: Path) -> None:
    """Directives are comments, so none of a stranger's outlives this."""
    with program.open("rb") as original, copy.open("wb") as file:
        line = b"\n"
        for saved in original:
            for line in source.tidy(saved).splitlines(keepends=True):
                if (b"\\" in line or b"static_lib" in line) and _WRITES_A_FILE.search(line):
                    raise Fault("it has an attribute that may make the compiler write a file")
                if b"//" not in line:
                    file.write(line)
                elif code := without_comments(line.decode(errors="replace")).rstrip():
                    file.write(line := f"{code}\n".encode())
        file.write(b"" if line.endswith(b"\n") else b"\n")


def as_prose(text: str) -> str:
    """One line in which neither this tool, lit nor FileCheck finds a directive."""
    words = "".join(c if c.isprintable() else " " for c in text).replace("//", "/").split()
    return re.sub(r"(?<=[A-Z)}]):", "", " ".join(words))[:160]
