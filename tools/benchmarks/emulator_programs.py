"""Run generated programs on the emulator and compare with torch: python emulator_programs.py DIR

Each batch is a hundred programs, with seeds of its own. Every program that compiles is run in each
order of the waves that can matter, and its instructions are checked against LLVM's disassembler.
DIR keeps those that do not agree: whether the emulator or IREE is wrong has to be found by reading
them. Exits 1 if there is one. Seeds from 1000 on are matmuls off the compiler's default path.
"""

import argparse
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import torch

from emulator_decoder import Listing, differences, listing_of
from emulator_generators import ELEMENTS, Program, generate
from iree_regress.execution.emulator.launch import ORDERS, environment, read_report, runtime_flags
from iree_regress.execution.emulator.library import emulator_library
from iree_regress.system import process
from iree_regress.toolchain.programs import Programs
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.targets import Target

BATCH = 100
AGREES, NOT_COMPILED = "agrees", "does not compile"
_NOTABLE = re.compile(
    r"v_s?mfma\w+|\w+_atomic_\w+|\blds\b|\w+_load_lds|scratch_load|s_swappc|gpr_idx_on"
)


def write_inputs(program: Program, folder: Path) -> list[str]:
    flags = []
    for position, tensor in enumerate(program.inputs):
        tensor.contiguous().view(torch.uint8).numpy().tofile(folder / f"input-{position}.bin")
        shape = "x".join([*map(str, tensor.shape), ELEMENTS[tensor.dtype]])
        flags.append(f"--input={shape}=@input-{position}.bin")
    return flags


def mismatch(file: Path, expected: Any, tolerance: float) -> str:
    actual = torch.frombuffer(bytearray(file.read_bytes()), dtype=expected.dtype)
    if actual.numel() != expected.numel():
        return f"{actual.numel()} elements, expected {expected.numel()}"
    expected = expected.flatten()
    close = actual == expected
    if expected.is_floating_point():
        size = expected.double().abs()
        close |= (actual.double() - expected).abs() <= tolerance * size.clamp(min=size.median() * 2)
    if close.all():
        return ""
    first = int((~close).nonzero()[0])
    count = f"{int((~close).sum())} of {len(close)} differ"
    return f"{count}; element {first} is {actual[first].item()}, expected {expected[first].item()}"


def verdict(program: Program, programs: Programs, target: Target, folder: Path) -> tuple[str, str]:
    """Its kind, and the details."""
    (folder / "program.mlir").write_text(f"// {program.title}\n{program.text}")
    flags = [
        *target.compile_flags(programs, 1, program.flags),
        "--iree-input-demote-f64-to-f32=false",
    ]
    flags += ["--mlir-disable-threading", "--iree-hal-dump-executable-binaries-to=."]
    compile_ = [str(programs.compiler), *flags, "program.mlir", "-o", "module.vmfb"]
    env = programs.environment(folder)
    if not (finished := process.run(compile_, cwd=folder, env=env, timeout=20)).ok:
        return NOT_COMPILED, finished.output.partition("\n")[0][:120] or "no message"
    library = emulator_library()
    results = [folder / f"result-{n}.bin" for n in range(len(program.expected))]
    run = [str(programs.runtime), *runtime_flags(library), "--device=hip://0"]
    run += ["--module=module.vmfb", "--function=main", *write_inputs(program, folder)]
    run += [f"--output=@{result.name}" for result in results]
    (folder / "commands.txt").write_text("\n".join(map(process.command_line, (compile_, run))))
    torch.save(program.expected, folder / "expected.pt")
    for order in ORDERS:
        file = folder / f"{order}.report"
        finished = process.run(run, cwd=folder, env=environment(library, target.chip, order, file))
        if (report := read_report(file)).not_run:
            return "not run", report.not_run
        if not finished.ok:
            return "fails", report.memory_error or report.trap or finished.last_lines(1)
        for result, expected in zip(results, program.expected, strict=True):
            if problem := mismatch(result, expected, program.tolerance):
                return "differs", f"{result.stem}, {order}: {problem}"
        if not report.order_matters:
            break
    listing: Listing = {}
    for code_object in folder.glob("*.hsaco"):
        listing |= listing_of(code_object, target.chip)
    if problems := differences(listing):
        return "misread", problems[0]
    return AGREES, " ".join(sorted(set(_NOTABLE.findall("\n".join(listing.values())))))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--iree", default="installed")
    parser.add_argument("--batch", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--seed", type=int, nargs="+", help="only these, in place of batches")
    options = parser.parse_args()
    toolchain = select_toolchain(options.iree)
    target = Target.parse("rocm").on(toolchain)
    batches = [range(BATCH * n, BATCH * (n + 1)) for n in options.batch]
    torch.set_num_threads(1)
    found = False
    with toolchain.open() as programs:
        for seeds in [options.seed] if options.seed else batches:
            counts: Counter[str] = Counter()
            for seed in seeds:
                program = generate(seed)
                with tempfile.TemporaryDirectory() as folder:
                    kind, details = verdict(program, programs, target, Path(folder))
                    if kind not in (AGREES, NOT_COMPILED):
                        kept = options.folder / f"{toolchain.version}-{seed}"
                        shutil.copytree(folder, kept, dirs_exist_ok=True)
                        found = True
                counts[kind] += 1
                print(f"{seed} {kind}: {program.title}{details and ': '}{details}", flush=True)
            summary = ", ".join(f"{kind}: {count}" for kind, count in counts.most_common())
            print(f"{toolchain.version}, {target}, seeds {seeds[0]} to {seeds[-1]}: {summary}")
    return int(found)


if __name__ == "__main__":
    sys.exit(main())
