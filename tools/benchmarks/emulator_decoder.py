"""Check the emulator's decoder against LLVM's: python emulator_decoder.py [RELEASE ...]

Compiles the corpus for rocm with each release (by default all that have a HIP runtime), and
compares every instruction of every kernel, executed or not, with what llvm-objdump makes of it.
Exits 1 if one differs or is unknown to the emulator. It needs Debian's llvm-19.
"""

import argparse
import ctypes
import re
import struct
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count, takewhile
from pathlib import Path

from iree_regress.evaluation.observing import build_module, workspace_for
from iree_regress.evaluation.plan import make_plan, ruled_out
from iree_regress.evaluation.session import Session
from iree_regress.execution.emulator.launch import CHIPS
from iree_regress.execution.emulator.library import emulator_library
from iree_regress.repro.corpus import find_repros, load_all
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.selection import select_toolchains
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

LLVM = Path("/usr/lib/llvm-19/bin")
LLVM_MC = [str(LLVM / "llvm-mc"), "-triple=amdgcn-amd-amdhsa"]

Listing = dict[bytes, str]
"""The text of each distinct encoding."""

_LISTED = re.compile(r"^\t(.*?) *// [0-9A-F]+:((?: [0-9A-F]{8})+)", re.MULTILINE)
# LLVM has names for the fields of their immediates, where the emulator writes one number.
_NAMED_FIELDS = re.compile(r"s_waitcnt|hwreg\(|swizzle\(|gpr_idx\(")


@cache
def _emulator() -> ctypes.CDLL:
    library = ctypes.CDLL(str(emulator_library()))
    library.emulator_disassemble.argtypes = [ctypes.c_uint64, ctypes.c_char_p, ctypes.c_size_t]
    library.emulator_table_row.argtypes = [ctypes.c_size_t]
    library.emulator_table_row.restype = ctypes.c_char_p
    return library


def table_rows() -> list[str]:
    """A row for flat, global, scratch and buffer has no prefix; `*` stands for the predicates."""
    return [name.decode() for name in takewhile(bool, map(_emulator().emulator_table_row, count()))]


def decoded(encoding: bytes) -> tuple[int, str]:
    """The size and the text, or 0 and the reason why the emulator would not run it."""
    text = ctypes.create_string_buffer(256)
    size = _emulator().emulator_disassemble(int.from_bytes(encoding, "little"), text, len(text))
    return size, text.value.decode()


def assembled(lines: Sequence[str], chip: str = "gfx942") -> list[bytes]:
    """Empty for a line that llvm-mc refuses."""
    command = [*LLVM_MC, f"-mcpu={chip}", "-show-encoding"]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
    refused = {int(n) for n in re.findall(r"^<stdin>:(\d+):\d+: error", done.stderr, re.MULTILINE)}
    found = iter(re.findall(r"encoding: \[(.*)\]", done.stdout))
    return [
        b"" if n in refused else bytes(int(byte, 16) for byte in next(found).split(","))
        for n in range(1, len(lines) + 1)
    ]


def listing_of(code_object: Path, chip: str = "gfx942") -> Listing:
    command = [str(LLVM / "llvm-objdump"), "-d", f"--mcpu={chip}", str(code_object)]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return {
        b"".join(struct.pack("<I", int(word, 16)) for word in words.split()): instruction
        for instruction, words in _LISTED.findall(text)
    }


def differences(listing: Listing) -> list[str]:
    problems, numbered = [], {}
    for encoding, theirs in listing.items():
        size, ours = decoded(encoding)
        if size == len(encoding) and _NAMED_FIELDS.search(theirs):
            numbered[encoding] = ours
        elif (size, ours) != (len(encoding), theirs):
            problems.append(f"{encoding.hex()}: LLVM has `{theirs}`, the emulator `{ours}`")
    again = assembled(list(numbered.values()))
    return problems + [
        f"{encoding.hex()}: LLVM has `{listing[encoding]}`, the emulator `{ours}`"
        for (encoding, ours), reassembled in zip(numbered.items(), again, strict=True)
        if reassembled != encoding
    ]


def code_objects(repros: Iterable[Repro], toolchain: Toolchain) -> Iterator[tuple[Path, str]]:
    """Each with its chip. A file is there only until the next one is asked for."""
    with Session() as session:
        for repro in repros:
            plan = make_plan(repro, Target.parse("rocm"), toolchain, (), session)
            if repro.plain or ruled_out(plan) or plan.target.chip not in CHIPS:
                continue
            with workspace_for(plan) as work:
                if not build_module(work):
                    yield from ((file, plan.target.chip) for file in work.dumps.glob("*.hsaco"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("releases", nargs="*", default=["20240410.859.."])
    repros, _ = load_all(find_repros())
    failed = False
    print(
        "| Release | Code objects | Distinct encodings | Mnemonics | Differences |\n|" + "---|" * 5
    )
    for toolchain in select_toolchains(parser.parse_args().releases):
        listings = [listing_of(file, chip) for file, chip in code_objects(repros, toolchain)]
        listing = {encoding: text for each in listings for encoding, text in each.items()}
        problems = differences(listing)
        mnemonics = {text.split()[0] for text in listing.values()}
        counts = " | ".join(str(len(each)) for each in (listings, listing, mnemonics, problems))
        print(f"| {toolchain.version} | {counts} |", *problems[:20], sep="\n", flush=True)
        failed |= bool(problems) or not listing
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
