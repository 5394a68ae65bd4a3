"""A toolchain's own parser, verifier and printer.

They run as its iree-compile, told to run no pass. So the syntax is that of the release with the
bug, and IR that crashes a verifier takes only a child process with it.
"""

import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

from iree_regress.failures.output import messages, raise_if_set_up_failed
from iree_regress.mlir import source
from iree_regress.mlir.ir import Op
from iree_regress.mlir.reader import read_module
from iree_regress.mlir.resources import Blobs, read_blobs
from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.toolchain.programs import Programs

# The only passes between these two phases are those of the bindings.
_NO_PASS = ("--compile-from=input", "--compile-to=abi", "--iree-native-bindings-support=false")
_QUIET = ("--mlir-disable-threading", "--mlir-print-op-on-diagnostic=false")
_LOCATIONS = ("--mlir-print-debuginfo", "--mlir-print-local-scope")
_SECONDS = 600


@dataclass(frozen=True)
class Mlir:
    programs: Programs
    scratch: Path

    def read(self, path: Path) -> tuple[Op, Blobs]:
        """Text or bytecode. An op with no location of its own has its line in the file."""
        printed = Path(tempfile.mkdtemp(dir=self.scratch)) / "generic.mlir"
        path = _tidy(path, printed.parent)
        finished = self._reprint(path, printed, "--mlir-print-op-generic", *_LOCATIONS)
        if not finished.ok:
            reason = next(iter(messages(finished.output)), "the parser crashed")
            raise Fault(f"only a program that parses and verifies can be reduced: {reason}")
        with printed.open(encoding="utf-8", errors="replace") as file:
            ops = "".join(iter(lambda: _line_of_ops(file.readline()), ""))
        try:
            module = read_module(ops)
        except ValueError as error:
            raise Fault(f"cannot read the generic form of the program: {error}") from None
        if not source.is_bytecode(path):
            return module, read_blobs(path)
        if "dense_resource<" not in ops:
            return module, {}
        # iree-compile prints resources only from 3.12 on, and never in a local scope.
        if "iree-opt" in self.programs.paths:
            process.run([self.programs.paths["iree-opt"], path, "-o", printed], timeout=_SECONDS)
        else:
            self._reprint(path, printed)
        return module, read_blobs(printed)

    def accepts(self, path: Path) -> bool:
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            return self._reprint(_tidy(path, Path(folder)), Path(folder, "printed.mlir")).ok

    def normalised(self, text: str) -> str | None:
        """In the ops' own syntax, without resources; None if it does not verify."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            given, printed = Path(folder, "given.mlir"), Path(folder, "printed.mlir")
            given.write_text(text, encoding="utf-8")
            if not self._reprint(given, printed).ok:
                return None
            whole = printed.read_text(encoding="utf-8").partition("\n{-#")[0].rstrip()
        whole = whole.replace(" \n", "\n")
        inner = whole.removeprefix("module {\n")
        needs_wrapper = inner == whole or inner.startswith("  module ")
        return f"{whole}\n" if needs_wrapper else textwrap.dedent(inner.removesuffix("}"))

    def _reprint(self, path: Path, output: Path, *flags: str) -> process.Finished:
        finished = process.run(
            [self.programs.compiler, path, *_NO_PASS, *_QUIET, *flags, "-o", output],
            cwd=output.parent,
            env={"LLVM_DISABLE_SYMBOLIZATION": "1"},
            timeout=_SECONDS,
        )
        if not finished.ok:
            raise_if_set_up_failed(finished.output, "iree-compile")
        return finished


def _tidy(path: Path, folder: Path) -> Path:
    if not source.scan(path).untidy:
        return path.absolute()
    (folder / "tidy").mkdir()
    source.write_tidy_copy(path, copy := folder / "tidy" / path.name)
    return copy


def _line_of_ops(line: str) -> str:
    return "" if line.startswith("{-#") else line
