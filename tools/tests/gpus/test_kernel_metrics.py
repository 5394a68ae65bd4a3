"""The figures of real kernels, compared with the compiler's own assembly and IR."""

import math
import re

import pytest

from iree_regress.evaluation.kernels import _ptx_kernels
from support import IDENTITY, LAST_WITH_GFX940, result_of

MATMUL = """\
!in = tensor<256x256xf16>
!out = tensor<256x256xf32>
func.func @main(%a: !in, %b: !in) -> !out {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !out
  %start = linalg.fill ins(%zero : f32) outs(%empty : !out) -> !out
  %product = linalg.matmul ins(%a, %b : !in, !in) outs(%start : !out) -> !out
  return %product : !out
}
"""
ATTENTION = """\
!heads = tensor<2x128x64xf16>
#q = affine_map<(b, m, k1, k2, n) -> (b, m, k1)>
#k = affine_map<(b, m, k1, k2, n) -> (b, k2, k1)>
#v = affine_map<(b, m, k1, k2, n) -> (b, k2, n)>
#s = affine_map<(b, m, k1, k2, n) -> ()>
#o = affine_map<(b, m, k1, k2, n) -> (b, m, n)>
func.func @main(%q: !heads, %k: !heads, %v: !heads) -> !heads {
  %scale = arith.constant 0.125 : f16
  %empty = tensor.empty() : !heads
  %o = "iree_linalg_ext.attention"(%q, %k, %v, %scale, %empty) <{indexing_maps = [#q, #k, #v, #s, #o]}> ({
  ^bb0(%logit: f32):
    "iree_linalg_ext.yield"(%logit) : (f32) -> ()
  }) : (!heads, !heads, !heads, f16, !heads) -> !heads
  return %o : !heads
}
"""
SOFTMAX = """\
!rows = tensor<4x4096xf32>
func.func @main(%x: !rows) -> !rows {
  %empty = tensor.empty() : !rows
  %y = linalg.softmax dimension(1) ins(%x : !rows) outs(%empty : !rows) -> !rows
  return %y : !rows
}
"""
PROGRAMS = {"matmul": MATMUL, "attention": ATTENTION, "softmax": SOFTMAX}
KEEP = "// RUN: cp %{isa} %S/isa.txt && cp %{ir:executable-targets} %S/ir.txt\n"


def compiled(project, program, target, iree="installed", directives=""):
    path = project.add("kernel", directives + KEEP + program)
    result = result_of(path, target, iree)
    return result, *((path.parent / name).read_text() for name in ("isa.txt", "ir.txt"))


def figure(pattern, text):
    (found,) = re.findall(rf"{pattern}\s*(\d+)", text)
    return int(found)


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize(("iree", "chip"), [(LAST_WITH_GFX940, "gfx940"), ("installed", "gfx942")])
def test_rocm_figures_are_those_of_the_assembly_and_the_ir(project, name, iree, chip):
    result, isa, ir = compiled(project, PROGRAMS[name], "rocm", iree)
    static = figure(r"\.amdhsa_group_segment_fixed_size", isa)
    dynamic = sum(map(int, re.findall(r"workgroup_local_memory = (\d+)", ir)))
    assert (result.outcome, result.target) == ("pass", f"rocm:{chip}")
    assert {
        metric: result.metrics[metric] for metric in ("shared-memory", "scratch", "spills")
    } == {
        "shared-memory": static + dynamic,
        "scratch": figure(r"\.amdhsa_private_segment_fixed_size", isa),
        "spills": figure(r"\.vgpr_spill_count:", isa) + figure(r"\.sgpr_spill_count:", isa),
    }
    highest = max(int(n) for n in re.findall(r"\bv(?:\[\d+:)?(\d+)", isa))
    assert highest < result.metrics["registers"] == figure(r"\.vgpr_count:", isa)
    # Each uses shared memory, and in the old release the code object shows none of it.
    assert "ds_write" in isa
    assert (bool(static), bool(dynamic)) == (chip == "gfx942", chip == "gfx940")


def test_a_budget_holds_up_to_the_figure_and_names_the_worst_kernel(project):
    two = MATMUL + "func.func @small(%x: tensor<4xf32>) -> tensor<4xf32> {\n"
    two += "  %y = arith.addf %x, %x : tensor<4xf32>\n  return %y : tensor<4xf32>\n}\n"
    metrics = result_of(project.add("free", two), "rocm").metrics
    registers, shared = metrics["registers"], metrics["shared-memory"]
    limits = f"// LIMIT: registers <= {registers - 1}\n// LIMIT: shared-memory <= {shared}\n"
    result = result_of(project.add("tight", limits + two), "rocm")
    assert (result.outcome, result.failing) == ("check", ("registers",))
    assert re.fullmatch(
        rf"registers: kernel main_dispatch_0_matmul\w+ uses {registers} registers; "
        rf"the limit is {registers - 1}",
        result.diagnosis,
    )


def test_a_kernel_that_spills_fails_its_budgets(project):
    # Eight waves on each SIMD leave a wave 64 registers, and this kernel wants more.
    starved = "// FLAGS: --iree-hip-waves-per-eu=8\n// LIMIT: spills <= 0\n// LIMIT: scratch <= 0\n"
    result, isa, _ = compiled(project, ATTENTION, "rocm", LAST_WITH_GFX940, starved)
    spills = figure(r"\.vgpr_spill_count:", isa) + figure(r"\.sgpr_spill_count:", isa)
    assert "scratch_store" in isa
    assert (result.outcome, set(result.failing)) == ("check", {"spills", "scratch"})
    assert f"uses {spills} spills; the limit is 0" in result.diagnosis


@pytest.mark.parametrize("chip", ["gfx90a", "gfx950", "gfx1100"])
def test_each_chip_gets_its_own_code(project, chip):
    result, isa, _ = compiled(project, MATMUL, f"rocm:{chip}")
    assert (result.outcome, result.target) == ("pass", f"rocm:{chip}")
    assert f"amdhsa--{chip}" in isa.replace("amdhsa-unknown-", "amdhsa--")
    assert result.metrics["shared-memory"] == figure(r"\.amdhsa_group_segment_fixed_size", isa)


@pytest.mark.parametrize("iree", [LAST_WITH_GFX940, "installed"])
def test_cuda_has_shared_memory_and_no_other_figure(project, iree):
    limits = "// LIMIT: shared-memory <= 1KiB\n// LIMIT: registers <= 255\n"
    result, ptx, ir = compiled(project, MATMUL, "cuda", iree, limits)
    size = figure("workgroup_local_memory =", ir)
    assert ".target sm_80" in ptx
    assert (result.target, result.metrics["shared-memory"]) == ("cuda:sm_80", size)
    assert f"uses {size} bytes of shared memory; the limit is 1024" in result.diagnosis
    assert "registers cannot be measured on cuda:sm_80" in result.diagnosis


def test_static_arrays_in_ptx_count_for_the_kernels_that_use_them(tmp_path):
    (listing := tmp_path / "module.ptx").write_text(
        ".extern .shared .align 16 .b8 dynamic[];\n"
        ".shared .align 4 .b8 common[100];\n"
        ".visible .entry main$async_0(\n) {\n"
        "\t.shared .align 4 .f32 own[8];\n\tmov.u64 %rd1, own;\n\tmov.u64 %rd2, common;\n}\n"
        ".visible .entry other(\n) {\n\tmov.u64 %rd1, dynamic;\n}\n"
    )
    sizes = {name: usage["shared-memory"] for name, usage in _ptx_kernels(listing)}
    assert sizes == {"main$async_0": 132, "other": 0}


def test_vulkan_shared_memory_is_that_of_the_listing(project):
    result, listing, _ = compiled(project, SOFTMAX, "vulkan")
    arrays = re.findall(r"GlobalVariable .*array<(\d+) x f(\d+)>.*Workgroup>", listing)
    size = sum(math.prod(map(int, array)) // 8 for array in arrays)
    assert (result.target, result.metrics["shared-memory"]) == ("vulkan:lavapipe", size)
    assert size


@pytest.mark.parametrize("family", ["rocm", "cuda"])
def test_a_program_with_no_kernel_uses_nothing(project, family):
    result = result_of(project.add("idle", "// LIMIT: shared-memory <= 0\n" + IDENTITY), family)
    assert (result.outcome, result.metrics["shared-memory"]) == ("pass", 0)
    assert ("registers" in result.metrics) == (family == "rocm")
