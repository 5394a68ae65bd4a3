"""Compiling a repro with a dump of the IR after each pass that changes it."""

import gzip
import shutil
from pathlib import Path

from iree_regress.evaluation.observing import workspace_for
from iree_regress.evaluation.plan import Plan
from iree_regress.evaluation.program_input import produce_input
from iree_regress.evaluation.workspace import Workspace
from iree_regress.mlir.syntax import without_data
from iree_regress.toolchain.releases import ELISION_FLAGS

# Of a large program or a hang, the early passes fit.
_MOST_BYTES, _MOST_SECONDS = 24 << 20, 6
_FLAGS = (
    "--mlir-disable-threading",
    "--mlir-print-op-on-diagnostic=false",
    "--mlir-print-ir-after-all",
    "--mlir-print-ir-after-change",
    "--mlir-print-ir-module-scope",
)
_TRIVIAL = """\
func.func @main(%x: tensor<64xf32>) -> tensor<64xf32> {
  %y = arith.addf %x, %x : tensor<64xf32>
  return %y : tensor<64xf32>
}
"""


def dump_repro(plan: Plan, file: Path) -> None:
    """Writes the program and then the dumps, gzipped, as far as the compile gets."""
    with workspace_for(plan) as work:
        stopped = bool(plan.recipe.input and produce_input(work))
        _dump(work, work.source if stopped else work.program, file, compiles=not stopped)


def dump_trivial(plan: Plan, file: Path) -> None:
    """The same for a program with one addition, under the repro's flags."""
    with workspace_for(plan) as work:
        (program := work.folder / "trivial.mlir").write_text(_TRIVIAL)
        _dump(work, program, file)


def _dump(work: Workspace, program: Path, file: Path, *, compiles: bool = True) -> None:
    with gzip.open(file, "wb", compresslevel=1) as out:
        out.write(f"// -----// IR Dump After Parser\n{without_data(program)}\n".encode())
        if work.repro.plain or not compiles:
            return
        elision = [f"{flag}=16" for flag in ELISION_FLAGS if work.programs.knows(flag)]
        argv = [*work.compile_command(), str(program), "-o", str(work.module), *_FLAGS, *elision]
        dumps = work.folder / "passes.mlir"
        cut = ["sh", "-c", f'"$@" 2>&1 | head -c {_MOST_BYTES}', "sh"]
        work.run([*cut, *argv], stdout=dumps, timeout=min(work.timeout, _MOST_SECONDS))
        with dumps.open("rb") as printed:
            shutil.copyfileobj(printed, out)
