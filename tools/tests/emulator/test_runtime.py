"""Kernels that IREE compiles, under the HIP driver of its runtimes."""

import shutil
import struct
from contextlib import ExitStack

import numpy as np
import pytest
from assembly import needs_llvm

from emulator_decoder import assembled, listing_of
from iree_regress.execution.emulator.launch import (
    ORDERS,
    EmulatorReport,
    environment,
    read_report,
    runtime_flags,
)
from iree_regress.execution.emulator.library import emulator_library
from iree_regress.system import process
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.targets import Target
from support import AFTER_EMBEDDING_BUG, DOUBLE, LAST_WITH_GFX940, WITH_EMBEDDING_BUG

MATMUL = """
func.func @main(%a: tensor<64x256xf16>, %b: tensor<256x64xf16>) -> tensor<64x64xf32> {
  %zeros = arith.constant dense<0.0> : tensor<64x64xf32>
  %c = linalg.matmul ins(%a, %b : tensor<64x256xf16>, tensor<256x64xf16>) outs(%zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  return %c : tensor<64x64xf32>
}
"""
# A fill, a kernel and a copy.
PADDED = """
func.func @main(%x: tensor<4xf32>) -> tensor<12xf32> {
  %sevens = arith.constant dense<7.0> : tensor<12xf32>
  %y = arith.addf %x, %x : tensor<4xf32>
  %one = tensor.insert_slice %y into %sevens[0] [4] [1] : tensor<4xf32> into tensor<12xf32>
  %two = tensor.insert_slice %x into %one[8] [4] [1] : tensor<4xf32> into tensor<12xf32>
  return %two : tensor<12xf32>
}
"""
FOUR = np.arange(1, 5, dtype="f4")
S_BARRIER, S_NOP = struct.pack("<I", 0xBF8A0000), struct.pack("<I", 0xBF800000)


class Compiled:
    def __init__(self, folder, programs, target, text):
        self.folder, self.programs, self.target = folder, programs, target
        self.file = folder / "module.vmfb"
        (folder / "program.mlir").write_text(text)
        flags = [*target.compile_flags(programs, 1, []), "--iree-hal-dump-executable-binaries-to=."]
        finished = process.run(
            [programs.compiler, *flags, "program.mlir", "-o", self.file], cwd=folder
        )
        assert finished.ok, finished.output

    def run(self, *inputs, order=ORDERS[0], flags=(), library=None):
        """The result, or None, and the report."""
        library, report, result = (
            library or emulator_library(),
            self.folder / "report",
            self.folder / "result.npy",
        )
        for file in (report, result):
            file.unlink(missing_ok=True)
        argv = [
            self.programs.runtime,
            *runtime_flags(library),
            "--device=hip://0",
            *flags,
            f"--module={self.file}",
            "--function=main",
        ]
        for position, array in enumerate(inputs):
            np.save(self.folder / f"{position}.npy", array)
            argv.append(f"--input=@{position}.npy")
        env = environment(library, self.target.chip, order, report)
        finished = process.run([*argv, f"--output=@{result}"], cwd=self.folder, env=env, timeout=60)
        return np.load(result) if finished.ok else None, read_report(report)


@pytest.fixture
def compiled(tmp_path):
    with ExitStack() as stack:

        def compile_(text, release="installed"):
            toolchain = select_toolchain(release)
            return Compiled(
                tmp_path,
                stack.enter_context(toolchain.open()),
                Target.parse("rocm").on(toolchain),
                text,
            )

        yield compile_


@pytest.mark.parametrize(
    "release", [WITH_EMBEDDING_BUG, AFTER_EMBEDDING_BUG, LAST_WITH_GFX940, "installed"]
)
def test_streams_and_graphs_of_old_and_new_runtimes(compiled, release):
    module = compiled(PADDED, release)
    for streams in ("true", "false"):
        result, report = module.run(FOUR, flags=[f"--hip_use_streams={streams}"])
        assert (
            report == EmulatorReport(instructions=report.instructions) and report.instructions > 0
        )
        assert result.tolist() == [2, 4, 6, 8, 7, 7, 7, 7, 1, 2, 3, 4]


def test_a_library_at_an_awkward_path(compiled, tmp_path):
    module = compiled(DOUBLE)
    for name in ("with spaces", "with;semicolon"):
        (tmp_path / name).mkdir()
        copy = shutil.copy(emulator_library(), tmp_path / name / "emulator.so")
        assert module.run(FOUR, library=copy)[0].tolist() == [2, 4, 6, 8]


def test_a_kernel_with_a_barrier_removed_fails_in_20_of_20_runs(compiled):
    module = compiled(MATMUL)
    random = np.random.default_rng(0)
    a, b = (random.integers(-4, 5, shape).astype("f2") for shape in ((64, 256), (256, 64)))
    expected = a.astype("f4") @ b.astype("f4")

    def agrees(order):
        return np.array_equal(module.run(a, b, order=order)[0], expected)

    assert all(map(agrees, ORDERS)) and not module.run(a, b)[1].order_matters
    whole = module.file.read_bytes()
    barriers = [at for at in range(len(whole)) if whole.startswith(S_BARRIER, at)]
    needed = 0
    for at in barriers:
        module.file.write_bytes(whole[:at] + S_NOP + whole[at + 4 :])
        if module.run(a, b)[1].order_matters:
            needed += 1
            assert [all(map(agrees, ORDERS)) for _ in range(20)] == [False] * 20
        else:  # Not every barrier of IREE's separates two accesses.
            assert all(map(agrees, ORDERS))
    assert needed >= 2


@needs_llvm
def test_a_kernel_with_a_store_past_its_buffer_fails_in_20_of_20_runs(compiled):
    module = compiled(DOUBLE, LAST_WITH_GFX940)
    (code_object,) = module.folder.glob("*.hsaco")
    ((store, text),) = [
        (e, text) for e, text in listing_of(code_object).items() if "_store_" in text
    ]
    text = text.replace(" sc0", " offset:4 sc0")
    (shifted,) = assembled([text])
    module.file.write_bytes(module.file.read_bytes().replace(store, shifted))
    said = f"kernel main_dispatch_0_elementwise_4_f32: `{text}` writes up to 4 bytes past the end of the buffer of argument 1 (16 bytes)"
    runs = [module.run(FOUR) for _ in range(20)]
    assert [(result, report.memory_error) for result, report in runs] == [(None, said)] * 20


def test_a_runtime_that_stops_before_it_starts_hip_leaves_an_empty_report(compiled):
    assert compiled(DOUBLE).run(FOUR, flags=["--no_such_flag"]) == (None, EmulatorReport())
