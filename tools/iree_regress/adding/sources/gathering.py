"""From what the user named to the material that it holds."""

import importlib.util
import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from iree_regress.adding.report.programs import find_programs, opens_with_ir
from iree_regress.adding.sources import archives
from iree_regress.adding.sources.material import Material, ReportText, SourceFile, plain_text
from iree_regress.failures.output import messages
from iree_regress.mlir import source
from iree_regress.reference.torch_child import child_environment
from iree_regress.repro.directives import DIRECTIVE
from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.toolchain.toolchain import Toolchain

# Of a report or a log. A file of IR is never held in memory, and has no such limit.
TEXT_READ = 4 << 20
ALL_TEXT_READ = 16 << 20

_CONVERSION_SECONDS = 900
_NO_SYMBOLS = {"LLVM_DISABLE_SYMBOLIZATION": "1"}
_ISSUE = re.compile(
    r"(?P<site>https?://[^/\s]+)/(?P<a>[\w.-]+/[\w.-]+)/(?P<kind>issues|pull)/(?P<n>\d+)([/?#]\S*)?"
    r"|(?P<b>[\w.-]+/[\w.-]+)#(?P<m>\d+)"
)


class Gatherer:
    """`readers` are the toolchains to try on bytecode, in order."""

    def __init__(self, folder: Path, readers: Sequence[Toolchain]) -> None:
        self.material, self.readers = Material(folder), readers

    def add_source(self, name: str) -> None:
        if name == "-":
            self._add_stream("standard input", sys.stdin.buffer)
        elif os.path.isdir(name):
            raise Fault(f"{name} is a folder: name one file, or an archive")
        elif os.path.exists(name) and not os.path.isfile(name):
            with open(name, "rb") as pipe:
                self._add_stream(name, pipe)
        elif os.path.exists(name):
            self.material.name = Path(name).name.partition(".")[0]
            self.add_file(SourceFile(name, Path(name).absolute(), is_own=True))
        elif issue := _ISSUE.fullmatch(name):
            self._add_issue(issue)
        else:
            raise Fault(f"{name}: no such file, and not an issue's URL or owner/repo#N")

    def replace_programs(self, path: Path) -> None:
        """The report still gives the command, the error and the version."""
        material = self.material
        material.programs, material.python, material.missing = [], [], []
        material.program_is_given = True
        known = len(material.texts)
        self.add_file(SourceFile(str(path), path.absolute(), is_own=True))
        pasted, material.texts = material.texts[known:], material.texts[:known]
        if not (material.programs or material.python):
            for found in (found for text in pasted for found in find_programs(text.content)[0]):
                material.programs.append(
                    SourceFile(f"{path}, line {found.line}", material.new_file())
                )
                material.programs[-1].path.write_text(found.text, "utf-8")
        if not (material.programs or material.python):
            raise Fault(f"--program {path}: it holds no program")

    def add_file(self, file: SourceFile, *, in_archive: bool = False) -> None:
        """By its content where that decides, since attachments are often renamed to .txt."""
        material = self.material
        suffixes = Path(file.origin.partition(" in ")[0] if in_archive else file.origin).suffixes
        with file.path.open("rb") as stream:
            head = stream.read(TEXT_READ)
        if ".onnx" in suffixes and suffixes[-1] in (".onnx", ".txt") and b"\x08" in head[:1]:
            onnx_to_text(file, text := material.new_file(".mlir"))
            material.programs.append(SourceFile(file.origin, text))
        elif source.is_bytecode(file.path):
            bytecode_to_text(file, text := material.new_file(".mlir"), self.readers)
            material.programs.append(SourceFile(file.origin, text))
        elif archives.is_archive(file.path):
            if in_archive:
                raise Fault(f"{file.origin}: an archive inside an archive is not unpacked")
            for member in archives.unpack(file, material):
                self._add_if_readable(member, in_archive=True)
        elif b"\0" in head[:4096]:
            raise Fault(f"{file.origin}: not UTF-8 text, IR, an ONNX model or an archive")
        elif ".py" in suffixes[-2:]:
            material.python.append(file)
        elif opens_with_ir(content := source.tidy(head).decode(errors="replace"), suffixes):
            material.programs.append(file)
            comments = re.findall(r"^[ \t]*+//+ ?(?:RUN:)?(.*)", content, re.MULTILINE)
            remarks = [line for line in comments if not _is_a_directive(line, file)]
            if remarks:
                material.texts.append(
                    ReportText(f"the comments of {file.origin}", plain_text("\n".join(remarks)))
                )
        elif suffixes[-1:] == [".mlir"] and content.strip() and not any(find_programs(content)):
            material.programs.append(file)  # In a dialect of its own; the compiler will judge.
        elif material.text_bytes + len(head) > ALL_TEXT_READ:
            material.missing.append(f"{file.origin}: not read, after {ALL_TEXT_READ:,} bytes")
        else:
            material.text_bytes += len(head)
            material.texts.append(ReportText(file.origin, plain_text(content)))
            if file.path.stat().st_size > TEXT_READ:
                material.missing.append(f"{file.origin}: read up to {TEXT_READ:,} bytes")

    def _add_stream(self, origin: str, stream: IO[bytes]) -> None:
        self.add_file(SourceFile(origin, archives.store(stream, origin, self.material)))

    def _add_if_readable(self, file: SourceFile, *, in_archive: bool = False) -> None:
        try:
            self.add_file(file, in_archive=in_archive)
        except Fault as fault:
            self.material.missing.append(str(fault))

    def _add_issue(self, issue: re.Match[str]) -> None:
        from iree_regress.adding.sources.github_issue import fetch_issue

        repository, number = issue["a"] or issue["b"], issue["n"] or issue["m"]
        for file in fetch_issue(issue["site"], repository, int(number), self.material):
            self._add_if_readable(file)


def bytecode_to_text(file: SourceFile, output: Path, toolchains: Iterable[Toolchain]) -> None:
    """With the first toolchain that reads it: an op may have changed since it was written."""
    refusals = []
    for toolchain in toolchains:
        with toolchain.open() as programs:
            if "iree-opt" not in programs.paths:
                continue
            argv: list[process.Argument] = [programs.path("iree-opt"), file.path, "-o", output]
            finished = process.run(argv, env=_NO_SYMBOLS, timeout=_CONVERSION_SECONDS)
        if finished.ok:
            return
        first = next(iter(messages(finished.output)), "no message")
        refusals.append(f"IREE {toolchain.version} says: {first}")
    raise Fault(f"{file.origin}: no release reads this bytecode. {''.join(refusals[:1])}")


def onnx_to_text(file: SourceFile, output: Path) -> None:
    if not importlib.util.find_spec("onnx"):
        raise Fault(f"{file.origin} needs onnx: install it with `pip install 'iree-regress[onnx]'`")
    importer = [sys.executable, "-m", "iree_regress.frontends.onnx_import"]
    finished = process.run(
        [*importer, file.path.absolute(), output],
        cwd=output.parent,
        env=child_environment(),
        timeout=_CONVERSION_SECONDS,
    )
    if not finished.ok:
        raise Fault(f"{file.origin}: IREE's ONNX importer fails: {finished.last_lines(1)}")


def _is_a_directive(comment: str, file: SourceFile) -> bool:
    """Those of the user's own file are kept as directives, and not read as a report."""
    return bool(
        re.match(r"\s*+CHECK", comment) or (file.is_own and DIRECTIVE.match(f"//{comment}"))
    )
