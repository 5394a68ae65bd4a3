"""The IR of other repros, which CHECK lines that say anything about their own have to reject."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.evaluation.observing import build_module, workspace_for
from iree_regress.evaluation.plan import make_plan, ruled_out
from iree_regress.evaluation.session import Session
from iree_regress.repro.corpus import bundled_corpus, load_repro
from iree_regress.repro.repro import Repro
from iree_regress.repro.substitutions import AFTER_COMPILE_NAMES, PHASES
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

# Quick to compile, and unlike each other. The same for every corpus, so that a new repro never
# changes the verdict on an old one.
OTHERS = (
    "convolution/depthwise_conv_bias_lost",
    "elementwise/f16_half_width_loads",
    "gather/embedding_widened_table",
    "in_place/dynamic_concat_tied_to_wrong_operand",
    "matmul/batch_odd_length_read_not_anchored",
    "quantization/dequantize_uint8_below_zero_point",
    "reduction/softmax_dynamic_rows_alloca",
    "shapes/pad_axes_reversed",
)


@dataclass(frozen=True)
class OtherPrograms:
    toolchain: Toolchain
    session: Session
    folder: Path

    def dumps(self, target: Target, but: Repro) -> list[Path]:
        """For each one that compiles, a folder with its phases and its assembly."""
        found = (self._once(other, target) for other in OTHERS if other != but.id)
        return [folder for folder in found if folder]

    def _once(self, other: str, target: Target) -> Path | None:
        return self.session.once(("other", other, target), lambda: self._compile(other, target))

    def _compile(self, other: str, target: Target) -> Path | None:
        repro = load_repro(bundled_corpus() / "repros" / f"{other}.mlir")
        plan = make_plan(repro, target, self.toolchain, (), self.session)
        if ruled_out(plan):
            return None
        # A compile leaves only what a RUN line reads.
        reads_all = {1: " ".join(f"%{name}" for name in AFTER_COMPILE_NAMES)}
        with workspace_for(replace(plan, recipe=replace(plan.recipe, runs=reads_all))) as work:
            if build_module(work):
                return None
            folder = self.folder / str(target) / other
            folder.mkdir(parents=True)
            for dump in filter(Path.exists, [*map(work.ir, PHASES), work.isa]):
                shutil.move(dump, folder)
        return folder
