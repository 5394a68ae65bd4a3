"""A repro in the making, and its files in a scratch corpus."""

import re
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from iree_regress.authoring.header import Header
from iree_regress.repro.patterns import Symptom
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.releases import KEEP_F64
from iree_regress.toolchain.targets import FAMILIES

_GIVEN_ONCE = {"TARGETS", "DEVICES", "ENTRY", "TIMEOUT"}
_OF_ONE_FAMILY = {
    "cpu": re.compile(r"--iree-(llvmcpu-|hal-target-backends)"),
    "rocm": re.compile(r"--iree-(rocm|hip)-"),
    "cuda": re.compile(r"--iree-(hal-)?cuda-"),
    "vulkan": re.compile(r"--iree-vulkan-"),
}


@dataclass(frozen=True)
class Reference:
    text: str
    inputs: dict[str, Path] = field(default_factory=dict)
    """The files that it needs, by their paths from the repro's folder."""
    is_generated: bool = False
    origin: str = ""
    """A sentence on where its values come from, if torch does not compute them."""
    has_f64: bool = False
    """The program computes in f64, which IREE narrows to f32 unless a flag says not to."""

    @property
    def names_entries(self) -> bool:
        return bool(re.search(r"(?m)^\s*def calls\(", self.text))


@dataclass(frozen=True)
class ReproDraft:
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
    notes: tuple[str, ...] = ()
    """Sentences that follow the summary."""
    inherited: Header = field(default_factory=lambda: Header((), ()))
    """Directives and CHECK lines of the user's own, which follow the generated ones."""
    files: dict[str, Path] = field(default_factory=dict)
    """Those that the inherited directives name, by their paths from the repro's folder."""

    has_own_target: bool = False
    """Its flags choose a backend or a chip for which there is no target."""

    @property
    def is_plain_test(self) -> bool:
        """It is only a RUN line with its command, and has no target."""
        return self.tool == "iree-opt" or self.has_own_target

    def header(self) -> Header:
        header = Header(tuple(f"// {line}" for line in (self.summary, *self.notes)), ())
        settled = {line.name for line in self.inherited.directives} & _GIVEN_ONCE
        for name, value, *conditions in self._directives():
            if value and name not in settled:
                header = header.adding(name, value, *conditions)
        directives = (*header.directives, *self.inherited.directives)
        return replace(header, directives=directives, checks=self.inherited.checks)

    def write(self, corpus: Path, id: str) -> Repro:
        """In place of whatever that scratch corpus held."""
        shutil.rmtree(corpus, ignore_errors=True)
        path = corpus / "repros" / f"{id}.mlir"
        path.parent.mkdir(parents=True)
        header = self.header()
        with path.open("wb") as file, self.program.open("rb") as program:
            file.write(header.text(path.parent).encode())
            shutil.copyfileobj(program, file)
        if self.reference:
            path.with_suffix(".py").write_text(self.reference.text, "utf-8")
        for name, original in (
            self.files | (self.reference.inputs if self.reference else {})
        ).items():
            if (place := path.parent / name).exists():
                raise Fault(f"the repro needs another file named {name}: give another --name")
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, place)
        repro = Repro.load(path, id, corpus)
        if len(repro.directives) != len(header.directives):
            raise Fault(f"{id}: text from the report would be read as a directive")
        return repro

    def _directives(self) -> Iterator[tuple[str, ...]]:
        """Each as its name, its value and its conditions."""
        yield "ISSUE", self.issue
        yield from (("BUG", str(bug)) for bug in self.bugs)
        yield "TIMEOUT", f"{self.timeout:g}" if self.timeout else ""
        if self.is_plain_test:
            yield "RUN", f"{self.tool} %s -o %t {shlex.join(self.flags)}".rstrip()
            return
        yield "TARGETS", ", ".join(self.families)
        yield "DEVICES", str(self.devices) if self.devices > 1 else ""
        yield "ENTRY", "" if self.reference and self.reference.names_entries else self.entry
        for flag in dict.fromkeys([*self.flags, *self._f64_flags()]):
            owners = (f for f, own in _OF_ONE_FAMILY.items() if f in FAMILIES and own.match(flag))
            yield "FLAGS", shlex.quote(flag), *owners
        if self.call:
            call = shlex.join(self.call)
            yield "RUN", f"iree-run-module --module=%vmfb {call}", "cpu"

    def _f64_flags(self) -> list[str]:
        flags = (*self.flags, *(line.value for line in self.inherited.directives))
        is_chosen = any(KEEP_F64.partition("=")[0] in flag for flag in flags)
        return [KEEP_F64] if self.reference and self.reference.has_f64 and not is_chosen else []
