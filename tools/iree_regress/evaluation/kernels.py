"""What each compiled GPU kernel uses, from its code object and the IR."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from iree_regress.evaluation.workspace import Workspace
from iree_regress.repro import source

_AMDGPU_METADATA_NOTE = 32

Usage = dict[str, int]
"""A kernel's figure for each metric that can be measured on its target."""


def kernel_usage(work: Workspace) -> dict[str, Usage] | None:
    """By the kernel's name; None where it cannot be measured."""
    ir = work.ir("executable-targets")
    if work.target.family != "rocm" or not ir.exists():
        return None
    dynamic = dynamic_shared_memory(ir)
    kernels = {
        kernel[".name"]: {
            "shared-memory": kernel[".group_segment_fixed_size"]
            + dynamic.get(_symbol(kernel[".name"]), 0),
            "scratch": kernel[".private_segment_fixed_size"],
            "registers": kernel[".vgpr_count"],
            "spills": kernel.get(".vgpr_spill_count", 0) + kernel.get(".sgpr_spill_count", 0),
        }
        for code_object in sorted(work.dumps.glob("*.hsaco"))
        for kernel in _amdgpu_kernels(code_object)
    }
    return kernels if kernels or not dynamic else None


def dynamic_shared_memory(ir: Path) -> dict[str, int]:
    """For every exported kernel. Up to 3.5.0 the code object does not count this part."""
    sizes: dict[str, int] = {}
    name = ""
    for line in source.pieces(ir):
        if export := re.match(
            rb'\s*hal\.executable\.export (?:public |private )?@"?([^\s"]+)', line
        ):
            name = _symbol(export[1].decode())
            sizes.setdefault(name, 0)
        if name and (size := re.search(rb"workgroup_local_memory = (\d+)", line)):
            sizes[name] = max(sizes[name], int(size[1]))
    return sizes


def _symbol(name: str) -> str:
    return re.sub(r"\W", "_", name)


def _amdgpu_kernels(code_object: Path) -> Iterator[dict[str, Any]]:
    import msgpack
    from elftools.elf.elffile import ELFFile

    with code_object.open("rb") as file:
        for section in ELFFile(file).iter_sections("SHT_NOTE"):
            for note in section.iter_notes():
                if note["n_name"] == "AMDGPU" and note["n_type"] == _AMDGPU_METADATA_NOTE:
                    yield from msgpack.unpackb(note["n_descdata"])["amdhsa.kernels"]
