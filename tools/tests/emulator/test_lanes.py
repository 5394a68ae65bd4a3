"""The instructions that move values between lanes, and control flow."""

import numpy as np
import pytest
from assembly import LANES, launch, needs_llvm, run, run_snippets

pytestmark = needs_llvm

NONE = -1
ALL = np.arange(64)


def shifted(lanes, by):
    padding = [NONE] * abs(by)
    return np.array(
        [([*row, *padding][by:] if by > 0 else [*padding, *row][:by]) for row in lanes.tolist()]
    )


ROWS, WAVE = ALL.reshape(4, 16), ALL.reshape(1, 64)
DPP_SOURCES = {
    "quad_perm:[2,0,3,3]": ALL.reshape(16, 4)[:, [2, 0, 3, 3]],
    "row_shl:3": shifted(ROWS, 3),
    "row_shr:15": shifted(ROWS, -15),
    "row_ror:5": np.roll(ROWS, 5, 1),
    "wave_shl:1": shifted(WAVE, 1),
    "wave_shr:1": shifted(WAVE, -1),
    "wave_rol:1": np.roll(WAVE, -1),
    "wave_ror:1": np.roll(WAVE, 1),
    "row_mirror": ROWS[:, ::-1],
    "row_half_mirror": ALL.reshape(8, 8)[:, ::-1],
    "row_bcast:15": np.repeat([NONE, 15, 31, 47], 16),
    "row_bcast:31": np.repeat([NONE, 31], 32),
    "row_newbcast:7": np.repeat(ROWS[:, 7], 16),
}
SWIZZLE_SOURCES = {
    "QUAD_PERM,1,1,0,2": ALL.reshape(16, 4)[:, [1, 1, 0, 2]],
    "SWAP,4": ALL.reshape(8, 2, 4)[:, ::-1],
    "REVERSE,32": ALL.reshape(2, 32)[:, ::-1],
    "BROADCAST,8,5": np.repeat(ALL[5::8], 8),
}


@pytest.mark.parametrize("share_on", [1.0, 0.7])
def test_lanes_get_the_values_that_the_isa_says(share_on):
    random = np.random.default_rng(0)
    a, old = random.integers(1, 1 << 20, (2, 64))
    b = random.permutation(64) * 4 + 256
    on = random.random(64) < share_on

    def taken(sources):
        valid = (sources.ravel() != NONE) & on[sources.ravel()]
        return np.where(valid, a[sources.ravel()], 0), valid

    cases = {}
    for control, sources in DPP_SOURCES.items():
        values, valid = taken(sources)
        cases[f"v_mov_b32_dpp v8, v2 {control}"] = np.where(valid, values, old)
        enabled = (ALL // 16 != 1) & (ALL % 16 < 12)
        cases[f"v_add_u32_dpp v8, v2, v4 {control} row_mask:0xd bank_mask:0x7 bound_ctrl:1"] = (
            np.where(enabled, values + b, old)
        )
    for pattern, sources in SWIZZLE_SOURCES.items():
        cases[f"ds_swizzle_b32 v8, v2 offset:swizzle({pattern})"] = taken(sources)[0]
    cases["ds_bpermute_b32 v8, v4, v2 offset:8"] = taken((b // 4 + 2) % 64)[0]
    cases["ds_permute_b32 v8, v4, v2"] = taken(np.argsort(b))[0]
    cases["v_readfirstlane_b32 s12, v2\nv_mov_b32 v8, s12"] = a[on][0]
    cases["s_mov_b32 s12, 101\nv_readlane_b32 s12, v2, s12\nv_mov_b32 v8, s12"] = a[37]
    cases[f"v_writelane_b32 v8, 9, {ALL[on][-1]}"] = np.where(ALL[on][-1] == ALL, 9, old)
    outputs = run_snippets([(f"s_mov_b64 exec, vcc\n{line}", (a, b, old, on)) for line in cases])
    for (line, expected), (got, _) in zip(cases.items(), outputs, strict=True):
        assert got.tolist() == np.where(on, expected, old).tolist(), line


STORE_V1 = "\nv_lshlrev_b32 v0, 2, v0\nglobal_store_dword v0, v1, s[4:5]"


def test_branches():
    settings = {
        "scc": "s_cmp_lg_u32 {}, 0",
        "vcc": "s_lshl_b64 vcc, {}, 40",
        "exec": "s_lshl_b64 exec, {}, 40",
    }
    body, expected = "s_mov_b32 s12, 0\n", 0
    for name in ("scc0", "scc1", "vccz", "vccnz", "execz", "execnz"):
        for value in (0, 1):
            body += f"s_lshl_b32 s12, s12, 1\n{settings[name.rstrip('01nz')].format(value)}\n"
            body += f"s_cbranch_{name} 1f\ns_or_b32 s12, s12, 1\n1:\n"
            expected = 2 * expected + (value != name.endswith(("1", "nz")))
    assert run(body + "s_mov_b64 exec, -1\nv_mov_b32 v1, s12" + STORE_V1).first[0] == expected


def test_calls():
    body = """v_mov_b32 v1, v0
        s_getpc_b64 s[12:13]
        here: s_add_u32 s12, s12, double - here
        s_addc_u32 s13, s13, 0
        s_swappc_b64 s[30:31], s[12:13]
        s_call_b64 s[30:31], double
        s_branch done
        double: v_add_u32 v1, v1, v1
        s_setpc_b64 s[30:31]
        done:"""
    ran = run(body + STORE_V1)
    assert (ran.first == 4 * LANES).all()
    assert ran.report.instructions == 16


def test_threads_and_workgroups_know_where_they_are():
    body = """v_and_b32 v1, 1023, v0
        v_bfe_u32 v2, v0, 10, 10
        v_bfe_u32 v3, v0, 20, 10
        v_mad_u32_u24 v1, v2, 5, v1
        v_mad_u32_u24 v1, v3, 35, v1
        s_lshl1_add_u32 s12, s3, s2
        s_mul_i32 s12, s12, 105
        v_add_lshl_u32 v1, v1, s12, 2
        global_store_dword v1, v0, s[4:5]"""
    z, y, x = np.indices((3, 7, 5)).reshape(3, -1)
    ran = run(body, 4 * 105 * 6, groups="2x3", threads="5x7x3")
    assert (ran.first.reshape(6, -1) == x | y << 10 | z << 20).all()


def test_a_trap_names_the_kernel():
    assert launch("s_trap 2").report.trap == "kernel kernel: `s_trap 2` aborts the kernel"


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"threads": 320}, "workgroups of 320x1x1 threads, as the limit is 256"),
        ({"groups": 0}, "0x1x1 workgroups of 64x1x1 threads"),
        ({"lds": 65540}, "it with 65540 bytes of shared memory"),
    ],
)
def test_a_launch_that_hip_refuses(options, reason):
    assert launch("", **options).report.trap == f"kernel kernel: HIP refuses to launch {reason}"


@pytest.mark.parametrize(
    ("body", "options", "reason"),
    [
        ("v_cubeid_f32 v0, v1, v2, v3", {}, "lacks the opcode of the instruction 0xd1c40000"),
        ("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1", {}, "a floating-point mode"),
        ("1: s_branch 1b", {"env": {"IREE_REGRESS_EMULATOR_BUDGET": "100000"}}, "budget"),
        ("", {"groups": "60000000x1000"}, "budget"),
        ("", {"chip": "gfx940"}, "another chip than gfx942"),
    ],
)
def test_a_limit_of_the_emulator_is_not_run(body, options, reason):
    assert reason in launch(body, **options).report.not_run


def test_an_unknown_instruction_that_is_never_reached_does_no_harm():
    assert (
        run("s_branch 1f\nv_cubeid_f32 v0, v1, v2, v3\n1: v_mov_b32 v1, 7" + STORE_V1).first == 7
    ).all()


def test_an_emulator_that_dies_in_a_kernel_has_not_run_it():
    killed_after_a_second = ["sh", "-c", 'ulimit -t 1 && exec "$@"', "sh"]
    ran = launch(
        "1: s_branch 1b",
        prefix=killed_after_a_second,
        env={"IREE_REGRESS_EMULATOR_BUDGET": str(10**12)},
    )
    assert ran.report.not_run == "the emulator died while running kernel kernel"
