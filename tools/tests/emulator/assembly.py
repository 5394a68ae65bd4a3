"""Kernels written in assembly, assembled by llvm-mc and run on the emulator."""

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from emulator_decoder import LLVM_MC
from iree_regress.execution.emulator.launch import EmulatorReport, environment, read_report
from iree_regress.execution.emulator.library import emulator_library
from iree_regress.toolchain.toolchain import Toolchain

needs_llvm = pytest.mark.skipif(not Path(LLVM_MC[0]).exists(), reason="needs Debian's llvm-19")

POISON = 0x7FFB7FFB
LANES = np.arange(64, dtype=np.uint32)

# A body finds its two buffers in s[4:5] and s[6:7], its workgroup in s2 and s3, and its thread in v0.
_KERNEL = """
.text
.globl kernel
.p2align 8
.type kernel,@function
kernel:
  s_load_dwordx4 s[4:7], s[0:1], 0
  s_waitcnt lgkmcnt(0)
{body}
  s_endpgm
.rodata
.p2align 6
.amdhsa_kernel kernel
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_workgroup_id_y 1
  .amdhsa_system_vgpr_workitem_id 2
  .amdhsa_group_segment_fixed_size {lds}
  .amdhsa_private_segment_fixed_size {scratch}
  .amdhsa_next_free_vgpr 128
  .amdhsa_next_free_sgpr 64
  .amdhsa_accum_offset 64
  .amdhsa_float_denorm_mode_32 3
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {{.name: kernel, .symbol: kernel.kd, .kernarg_segment_size: 16, .kernarg_segment_align: 8,
     .group_segment_fixed_size: {lds}, .private_segment_fixed_size: {scratch}, .wavefront_size: 64,
     .sgpr_count: 64, .vgpr_count: 128, .max_flat_workgroup_size: 256, .args: [
       {{.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}},
       {{.offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global}}]}}
.end_amdgpu_metadata
"""


@cache
def _linker():
    with Toolchain.installed().open() as programs:
        return programs.path("iree-lld")


def link(text, into, chip="gfx942"):
    unlinked = into.with_suffix(".o")
    command = [*LLVM_MC, f"-mcpu={chip}", "-filetype=obj", "-o", unlinked]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:3000]
    subprocess.run([_linker(), "-flavor", "gnu", "-shared", unlinked, "-o", into], check=True)
    return into


@dataclass
class Ran:
    first: np.ndarray
    second: np.ndarray
    report: EmulatorReport


def launch(
    body,
    first=256,
    second=256,
    *,
    groups=1,
    threads=64,
    lds=0,
    scratch=0,
    order="forward",
    chip="gfx942",
    env=None,
    prefix=(),
):
    """A buffer is an array, or the number of bytes to leave fresh, which come back as dwords."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        code = link(_KERNEL.format(body=body, lds=lds, scratch=scratch), folder / "kernel", chip)
        arrays = {}
        for position, given in enumerate((first, second)):
            fresh = isinstance(given, int)
            file = folder / f"{position}.{'fresh' if fresh else 'filled'}"
            arrays[file] = np.zeros(given // 4, np.uint32) if fresh else given
            arrays[file].tofile(file)
        library, report = emulator_library(), folder / "report"
        host = [sys.executable, "-IS", Path(__file__).with_name("hip_host.py"), library, code]
        done = subprocess.run(
            [*prefix, *host, str(groups), str(threads), *arrays],
            env=os.environ | environment(library, "gfx942", order, report) | (env or {}),
            capture_output=True,
            text=True,
        )
        said = read_report(report)
        assert bool(done.returncode) == bool(said.not_run or said.memory_error or said.trap), (
            done.stderr
        )
        return Ran(*(np.fromfile(f, a.dtype).reshape(a.shape) for f, a in arrays.items()), said)


def run(body, *buffers, **options):
    ran = launch(body, *buffers, **options)
    assert (ran.report.not_run, ran.report.memory_error, ran.report.trap) == ("", "", "")
    return ran


_SNIPPET = """
  global_load_dwordx4 v[2:5], v20, s[4:5]
  global_load_dwordx4 v[6:9], v20, s[4:5] offset:16
  s_waitcnt vmcnt(0)
  v_cmp_ne_u32 vcc, 0, v8
  v_mov_b64 v[8:9], v[6:7]
{snippet}
  s_mov_b64 exec, -1
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 8), 0xf0
  v_cndmask_b32 v10, 0, 1, vcc
  global_store_dwordx3 v20, v[8:10], s[6:7]
  v_add_u32 v20, {stride}, v20
"""


def run_snippets(cases, **options):
    """Runs each snippet on its own rows of a, b, c and flag, which are as long as whole waves.

    It finds a in v[2:3], b in v[4:5], c in v[6:7] and v[8:9], and the flag in VCC. What it leaves in
    v[8:9] and VCC comes back, as two rows.
    """
    inputs = np.array([rows for _, rows in cases], np.uint64).transpose(0, 2, 1).copy()
    lanes = inputs.shape[1]
    body = "v_lshl_add_u32 v20, s2, 6, v0\nv_lshlrev_b32 v20, 5, v20\n"
    body += "".join(_SNIPPET.format(snippet=snippet, stride=32 * lanes) for snippet, _ in cases)
    outputs = run(body, inputs, np.zeros_like(inputs), groups=lanes // 64, **options).second
    return [(each[:, 0], each[:, 1]) for each in outputs]
