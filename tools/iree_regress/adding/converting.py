"""Bytecode and ONNX as textual IR, the only form that every release can read."""

import importlib.util
import sys
from collections.abc import Iterable
from pathlib import Path

from iree_regress.adding.material import File
from iree_regress.failures.output import messages
from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.toolchain.toolchain import Toolchain

_SECONDS = 900
_NO_SYMBOLS = {"LLVM_DISABLE_SYMBOLIZATION": "1"}


def bytecode_to_text(file: File, output: Path, toolchains: Iterable[Toolchain]) -> None:
    """With the first toolchain that reads it: an op may have changed since it was written."""
    complaints = []
    for toolchain in toolchains:
        with toolchain.open() as programs:
            if "iree-opt" not in programs.paths:
                continue
            argv: list[process.Argument] = [programs.path("iree-opt"), file.path, "-o", output]
            finished = process.run(argv, env=_NO_SYMBOLS, timeout=_SECONDS)
        if finished.ok:
            return
        first = next(iter(messages(finished.output)), "no message")
        complaints.append(f"IREE {toolchain.version} says: {first}")
    raise Fault(f"{file.origin}: no release reads this bytecode. {''.join(complaints[:1])}")


def onnx_to_text(file: File, output: Path) -> None:
    if not importlib.util.find_spec("onnx"):
        raise Fault(f"{file.origin} needs onnx: install it with `pip install 'iree-regress[onnx]'`")
    importer = [sys.executable, "-m", "iree.compiler.tools.import_onnx"]
    finished = process.run(
        [*importer, file.path.absolute(), "-o", output], cwd=output.parent, timeout=_SECONDS
    )
    if not finished.ok:
        raise Fault(f"{file.origin}: IREE's ONNX importer fails: {finished.last_lines(1)}")
