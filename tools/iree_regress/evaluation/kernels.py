"""What each compiled GPU kernel uses, from its code object and the IR."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from iree_regress.evaluation import spirv
from iree_regress.evaluation.workspace import Workspace
from iree_regress.mlir import source

METRICS = {
    "rocm": ("shared-memory", "scratch", "registers", "spills"),
    "cuda": ("shared-memory",),
    "vulkan": ("shared-memory",),
}

_AMDGPU_METADATA_NOTE = 32
_PTX_ENTRY = re.compile(r"^(?:\.\w+ )?\.entry ([\w$]+)", re.MULTILINE)
_PTX_SHARED = re.compile(r"\.shared (?:\.align \d+ )?\.[a-z]+(\d+) ([\w$]+)(?:\[(\d+)\])?;")

Usage = dict[str, int]
"""A kernel's figure for each metric that can be measured on its target."""


def kernel_usage(work: Workspace) -> dict[str, Usage] | None:
    """By the kernel's name; None where it cannot be measured."""
    ir = work.ir("executable-targets")
    if work.target.family not in _READERS or not ir.exists():
        return None
    dynamic = dynamic_shared_memory(ir)
    pattern, read = _READERS[work.target.family]
    kernels: dict[str, Usage] = {}
    for binary in sorted(work.dumps.glob(pattern)):
        for name, usage in read(binary):
            usage["shared-memory"] += dynamic.get(_symbol(name), 0)
            # Two executables may each have a kernel of this name.
            namesake = kernels.get(name, usage)
            kernels[name] = {m: max(figure, namesake[m]) for m, figure in usage.items()}
    return kernels if kernels or not dynamic else None


def dynamic_shared_memory(ir: Path) -> dict[str, int]:
    """For every exported kernel. PTX does not count this part, nor does AMD's code up to 3.5.0."""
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


def _amdgpu_kernels(code_object: Path) -> Iterator[tuple[str, Usage]]:
    for kernel in _amdgpu_metadata(code_object):
        spills = kernel.get(".vgpr_spill_count", 0) + kernel.get(".sgpr_spill_count", 0)
        usage = {
            "shared-memory": kernel[".group_segment_fixed_size"],
            "scratch": kernel[".private_segment_fixed_size"],
            "registers": kernel[".vgpr_count"],
            "spills": spills,
        }
        yield kernel[".name"], usage


def _amdgpu_metadata(code_object: Path) -> Iterator[dict[str, Any]]:
    import msgpack
    from elftools.elf.elffile import ELFFile

    with code_object.open("rb") as file:
        for section in ELFFile(file).iter_sections("SHT_NOTE"):
            for note in section.iter_notes():
                if note["n_name"] == "AMDGPU" and note["n_type"] == _AMDGPU_METADATA_NOTE:
                    yield from msgpack.unpackb(note["n_descdata"])["amdhsa.kernels"]


def _ptx_kernels(listing: Path) -> Iterator[tuple[str, Usage]]:
    """Registers and spills are settled only later, by the driver."""
    head, *entries = _PTX_ENTRY.split(listing.read_text(errors="replace"))
    for name, body in zip(entries[::2], entries[1::2], strict=True):
        # An array that several kernels share is declared ahead of them all.
        used = set(re.findall(r"[\w$]+", body))
        arrays = _PTX_SHARED.findall(head) + _PTX_SHARED.findall(body)
        sizes = (int(bits) // 8 * int(n or 1) for bits, array, n in arrays if array in used)
        yield name, {"shared-memory": sum(sizes)}


def _spirv_kernels(module: Path) -> Iterator[tuple[str, Usage]]:
    for name, size in spirv.workgroup_memory(module.read_bytes()).items():
        yield name, {"shared-memory": size}


_READERS = {
    "rocm": ("*.hsaco", _amdgpu_kernels),
    "cuda": ("*.ptx", _ptx_kernels),
    "vulkan": ("*.spv", _spirv_kernels),
}
