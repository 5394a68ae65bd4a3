"""A small program with a known answer. A GPU that gets it wrong cannot judge a repro."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from iree_regress.execution.device_listing import Listing, complaint_of
from iree_regress.system import process
from iree_regress.system.shared_state import SharedState
from iree_regress.toolchain.programs import Programs
from iree_regress.toolchain.targets import Target

_TIMEOUT = 60.0

# Long rows are summed across a subgroup, so a wrong idea of its size shows.
_ROW_SUMS = """
func.func @main(%rows: tensor<2x1024xf32>) -> tensor<2xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  %sums = linalg.generic {
      indexing_maps = [affine_map<(r, c) -> (r, c)>, affine_map<(r, c) -> (r)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%rows : tensor<2x1024xf32>) outs(%start : tensor<2xf32>) {
  ^bb0(%value: f32, %sum: f32):
    %next = arith.addf %value, %sum : f32
    linalg.yield %next : f32
  } -> tensor<2xf32>
  return %sums : tensor<2xf32>
}
"""
_ROWS = (np.arange(2048, dtype=np.float32) % 13).reshape(2, 1024)
_SUMS = " ".join(str(int(total)) for total in _ROWS.sum(axis=1))


@dataclass(frozen=True)
class Trial:
    runtime: Path
    listing: Listing
    folder: Path
    compiled: bool

    def problem_on(
        self, uri: str, flags: Sequence[str] = (), env: Mapping[str, str] | None = None
    ) -> str:
        """Empty if the device gives the right answer."""
        if not self.compiled:
            return "it does not compile"
        device = f"--device={self.listing.spelling_of(uri)}"
        call = [device, "--module=trial.vmfb", "--function=main", "--input=@rows.npy"]
        finished = process.run(
            [self.runtime, *call, *flags], cwd=self.folder, env=env, timeout=_TIMEOUT
        )
        if not finished.ok:
            return complaint_of(finished)
        printed = re.search(r"^2xf32=(.*)", finished.output, re.MULTILINE)
        sums = printed[1] if printed else "nothing"
        return "" if sums == _SUMS else f"it gives {sums} for {_SUMS}"


def compile_trial(
    programs: Programs, target: Target, listing: Listing, session: SharedState
) -> Trial:
    folder = Path(tempfile.mkdtemp(dir=session.scratch))
    (folder / "trial.mlir").write_text(_ROW_SUMS)
    np.save(folder / "rows.npy", _ROWS)
    flags = [*target.compile_flags(programs, 1, ()), "--mlir-disable-threading"]
    finished = process.run(
        [programs.compiler, *flags, "trial.mlir", "-o", "trial.vmfb"],
        cwd=folder,
        env=programs.environment(folder),
        timeout=_TIMEOUT,
    )
    return Trial(programs.runtime, listing, folder, finished.ok)
