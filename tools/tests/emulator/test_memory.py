"""Loads, stores and atomics in every kind of memory, their bounds, and the order of the waves."""

import re

import ml_dtypes
import numpy as np
import pytest
from assembly import LANES, POISON, launch, needs_llvm, run, run_snippets
from integer_models import as_type

from emulator_decoder import table_rows
from iree_regress.execution.emulator.launch import ORDERS

pytestmark = needs_llvm

# Each lane has 32 bytes of each kind of memory, which start as its a, b, c and flag. For each kind:
# how to write a load and a store, with the register or registers as {0}.
SET_UP = """v_mov_b32 v21, 0
    v_lshl_add_u64 v[22:23], v[20:21], 0, s[4:5]
    v_lshlrev_b32 v24, 5, v0
    v_mov_b32 v26, 32
    s_mov_b64 s[20:21], src_shared_base
    s_mov_b64 s[22:23], src_private_base
    v_mov_b32 v25, s21
    v_mov_b32 v27, s23
    s_mov_b64 s[12:13], s[4:5]
    s_mov_b32 s14, -1
    s_mov_b32 s15, 0x27000
    s_mov_b32 s16, 16
    ds_write_b128 v24, v[2:5]
    scratch_store_dwordx4 v26, v[2:5], off
"""
SPACES = {
    "global": ("global_{} {}, v20, s[4:5]", "global_{} v20, {}, s[4:5]"),
    "global, 64-bit": ("global_{} {}, v[22:23], off", "global_{} v[22:23], {}, off"),
    "flat": ("flat_{} {}, v[22:23]", "flat_{} v[22:23], {}"),
    "flat LDS": ("flat_{} {}, v[24:25]", "flat_{} v[24:25], {}"),
    "flat scratch": ("flat_{} {}, v[26:27]", "flat_{} v[26:27], {}"),
    "scratch": ("scratch_{} {}, off, s16 offset:16", "scratch_{} v26, {}, s16 offset:-16"),
    "buffer": ("buffer_{} {}, v20, s[12:15], 0 offen",) * 2,
    "LDS": ("ds_{} {}, v24", "ds_{} v24, {}"),
}
SIZES = {"byte": 1, "short": 2, "dword": 4, "dwordx2": 8, "dwordx3": 12, "dwordx4": 16}


def registers(first, size):
    return f"v{first}" if size <= 4 else f"v[{first}:{first + size // 4 - 1}]"


def accesses(space):
    """Of each plain load and store: its name, whether it loads, its size and whether it is signed."""
    for row in table_rows():
        if space == "LDS" and (m := re.fullmatch(r"ds_((read|write)_([biu])(\d+).*)", row)):
            yield m[1], m[2] == "read", int(m[4]) // 8, m[3] == "i"
        elif space != "LDS" and (
            m := re.fullmatch(r"(load|store)_([us]??)(byte|short|dword\w*)(_d16.*)?", row)
        ):
            yield row, m[1] == "load", SIZES[m[3]], m[2] == "s"


def check_snippets(cases, rows):
    outputs = run_snippets([(SET_UP + snippet, rows) for snippet in cases], lds=4096, scratch=64)
    for (snippet, expected), (got, _) in zip(cases.items(), outputs, strict=True):
        assert got.tolist() == [value % 2**64 for value in expected], snippet


@pytest.mark.parametrize("space", SPACES)
def test_loads_and_stores(space):
    rows = np.random.default_rng(0).integers(0, 2**64, (4, 64), np.uint64)
    a, b, c, _ = rows.tolist()
    load, store = SPACES[space]
    whole = load.format("read_b128" if space == "LDS" else "load_dwordx4", "v[12:15]")
    cases = {}
    for name, loads, size, signed in accesses(space):
        shift, mask = 16 * name.endswith("_hi"), 2 ** (8 * size) - 1
        held = [x | y << 64 for x, y in zip(a, b, strict=True)]
        if loads:
            snippet = "v_mov_b64 v[12:13], -1\nv_mov_b64 v[14:15], -1\n" + load.format(
                name, registers(12, size)
            )
            width = 16 if "d16" in name else 8 * max(size, 4)
            values = [
                as_type(x, f"{'ui'[signed]}{8 * size}") % 2**width << shift | -1 << 8 * max(size, 4)
                for x in held
            ]
        else:
            snippet = f"v_mov_b64 v[8:9], v[2:3]\n{store.format(name, registers(6, size))}\n{whole}"
            values = [
                x & ~mask | (z | x << 64) >> shift & mask for x, z in zip(held, c, strict=True)
            ]
        cases[f"{snippet}\nv_mov_b64 v[8:9], v[12:13]"] = values
        cases[f"{snippet}\nv_mov_b64 v[8:9], v[14:15]"] = [value >> 64 for value in values]
    assert len(cases) == 44
    check_snippets(cases, rows)


def _float_atomic(function, dtype):
    def model(old, data, _):
        old, data = np.array([[old], [data]], np.uint64).view(dtype)
        with np.errstate(all="ignore"):
            return int(function(old, data).view(np.uint64)[0])

    return model


ATOMICS = {
    "swap": lambda old, data, _: data,
    "wrxchg": lambda old, data, _: data,
    "cmpswap": lambda old, data, other: data if old == other else old,
    "cmpst": lambda old, data, other: other if old == data else old,
    "add": lambda old, data, _: old + data,
    "sub": lambda old, data, _: old - data,
    "rsub": lambda old, data, _: data - old,
    "min": lambda old, data, _: min(old, data),
    "max": lambda old, data, _: max(old, data),
    "and": lambda old, data, _: old & data,
    "or": lambda old, data, _: old | data,
    "xor": lambda old, data, _: old ^ data,
    "inc": lambda old, data, _: 0 if old >= data else old + 1,
    "dec": lambda old, data, _: data if old == 0 or old > data else old - 1,
}
FLOAT_TYPES = {"f16": np.float16, "bf16": ml_dtypes.bfloat16, "f32": np.float32, "f64": np.float64}


def test_atomics():
    # No part of these is a NaN, whose bits the models need not agree on.
    edges = [0, 1, 0xC2F6_C000_BF80_BC01, 0x4049_3C00_3F81_4248]
    rows = [[edges[n >> shift & 3] for n in range(64)] for shift in (0, 2, 4)] + [[0] * 64]
    cases = {}
    for row in table_rows():
        found = re.fullmatch(r"(ds|atomic)_(?:pk_)?([us](?=m))?([a-z]+)(_rtn)?(?:_(\w+))?", row)
        if not found or found[3] not in ATOMICS:
            continue
        kind = found[5] or "32"
        size = 8 if kind.endswith(("64", "x2")) else 4
        model = ATOMICS[found[3]]
        if kind in FLOAT_TYPES:
            model = _float_atomic(
                {"add": np.add, "min": np.fmin, "max": np.fmax}[found[3]], FLOAT_TYPES[kind]
            )
        number = "ui"[found[2] == "s" or kind[0] == "i"] + str(8 * size)
        after = [
            model(*(as_type(x, number) for x in lane[:3])) % 256**size
            | lane[0] >> 8 * size << 8 * size
            for lane in zip(*rows, strict=True)
        ]
        returned = [
            a % 256**size | c >> 8 * size << 8 * size for a, _, c, _ in zip(*rows, strict=True)
        ]
        result, two = registers(8, size), "cmp" in row
        if found[1] == "ds":
            line = f"{row} {f'{result}, ' * bool(found[4])}v24, {registers(4, size)}{f', {registers(6, size)}' * two}"
            cases[f"{line}\nds_read_b64 v[8:9], v24"] = after
            cases |= {line: returned} if found[4] else {}
            continue
        before = "v_mov_b32 v5, v6\n" * (size == 4)
        data = registers(4, size * (1 + two))
        cases[
            f"{before}global_{row} v20, {data}, s[4:5]\nglobal_load_dwordx2 v[8:9], v20, s[4:5]"
        ] = after
        cases[f"{before}flat_{row} {result}, v[22:23], {data} sc0"] = returned
        if "bf16" not in row:
            cases[
                f"{before}buffer_{row} {data}, v20, s[12:15], 0 offen sc0\nv_mov_b{8 * size} {result}, {registers(4, size)}"
            ] = returned
    assert len(cases) > 190
    check_snippets(cases, rows)


def test_two_places_of_lds_and_loads_into_it():
    rows = np.random.default_rng(0).integers(0, 2**64, (4, 64), np.uint64)
    a, b, c, _ = rows.tolist()
    low = [value % 2**32 for value in a]
    read_back = "\nv_lshlrev_b32 v8, 2, v0\nds_read_b32 v8, v8 offset:2052\nv_mov_b32 v9, 0"
    cases = {
        "ds_read2_b32 v[8:9], v24 offset0:3 offset1:0": [
            y >> 32 | x << 32 for x, y in zip(a, b, strict=True)
        ],
        "ds_read2_b64 v[6:9], v24 offset1:1": b,
        "ds_write2_b32 v24, v6, v7 offset0:5 offset1:6\nds_read_b64 v[8:9], v24 offset:20": c,
        "ds_write2_b64 v24, v[2:3], v[6:7] offset0:2 offset1:3\nds_read_b64 v[8:9], v24 offset:24": c,
        "ds_write2st64_b32 v24, v7, v6 offset1:8\nds_read_b32 v8, v24 offset:2048\nds_read_b32 v9, v24": c,
        "ds_write2st64_b64 v24, v[2:3], v[4:5] offset1:4\nds_read_b64 v[8:9], v24 offset:2048": b,
        "ds_write_b32 v24, v3 offset:2048\nds_read2st64_b32 v[8:9], v24 offset1:8": a,
        "ds_write_b64 v24, v[4:5] offset:2048\nds_read2st64_b64 v[6:9], v24 offset1:4": b,
        "s_mov_b32 m0, 2052\nbuffer_load_dword v20, s[12:15], 0 offen lds" + read_back: low,
        "s_mov_b32 m0, 2048\nglobal_load_lds_dword v20, s[4:5] offset:4" + read_back: [
            x >> 32 for x in a
        ],
        "s_mov_b32 m0, 2052\nglobal_load_lds_ushort v20, s[4:5]" + read_back: [
            x % 65536 for x in a
        ],
    }
    check_snippets(cases, rows)


STORE_V1 = "\nv_lshlrev_b32 v0, 2, v0\nglobal_store_dword v0, v1, s[6:7]"
DESCRIPTOR = "s_mov_b64 s[12:13], s[4:5]\ns_mov_b32 s14, {}\ns_mov_b32 s15, 0x27000\n"


@pytest.mark.parametrize("dwords", [1, 2, 4, 8, 16])
def test_scalar_loads(dwords):
    name = "s_load_dword" + f"x{dwords}" * (dwords > 1)
    body = f"s_mov_b32 s12, 16\n{name} {registers(16, 4 * dwords).replace('v', 's')}, s[4:5], s12 offset:8\nv_mov_b32 v1, s{15 + dwords}"
    assert run(body + STORE_V1, LANES).second[0] == 5 + dwords


@pytest.mark.parametrize(
    "line",
    [
        "",
        "v_mov_b32 v1, s40",
        "v_accvgpr_read_b32 v1, a63",
        "ds_read_b32 v1, v0",
        "scratch_load_dword v1, off, off",
        "global_load_dword v1, v0, s[4:5]",
    ],
)
def test_fresh_memory_and_registers_are_poisoned(line):
    body = f"v_mov_b32 v2, v0\nv_lshlrev_b32 v0, 2, v0\n{line}\nv_mov_b32 v0, v2{STORE_V1}\nv_mov_b32 v1, 0\nds_write_b32 v0, v1\nscratch_store_dword off, v1, off"
    assert (run(body, 256, np.zeros(64, "u4"), groups=2, lds=256, scratch=4).second == POISON).all()


def test_large_buffers_are_poisoned_too():
    assert (run("", 3 << 20 | 100).first == POISON).all()


def test_the_hardware_checks_each_dword_of_a_buffer_access():
    body = (
        DESCRIPTOR.format(22)
        + "v_lshlrev_b32 v1, 4, v0\nbuffer_load_dwordx4 v[4:7], v1, s[12:15], 0 offen\nglobal_store_dwordx4 v1, v[4:7], s[6:7]\n"
    )
    ran = run(
        body + "v_mov_b64 v[4:5], -1\nbuffer_store_dwordx2 v[4:5], v1, s[12:15], 0 offen",
        LANES[1:7].copy(),
        1024,
    )
    assert ran.second.tolist() == [1, 2, 3, 4, 5] + [0] * 251
    assert ran.first.view("i4").tolist() == [-1, -1, 3, 4, -1, 6]


def test_the_hardware_checks_the_index_of_a_buffer_of_records():
    body = (
        DESCRIPTOR.format(3)
        + "s_or_b32 s13, s13, 8 << 16\nbuffer_load_dword v1, v0, s[12:15], 16 idxen offset:4"
    )
    assert run(body + STORE_V1, LANES).second.tolist() == [5, 7, 9] + [0] * 61


def test_the_hardware_checks_lds_accesses():
    body = "v_lshlrev_b32 v1, 4, v0\nds_write_b32 v1, v0\nds_read_b32 v1, v1"
    assert run(body + STORE_V1, lds=512).second.tolist() == [*range(32)] + [0] * 32


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (
            "global_store_dword v1, v0, s[6:7] offset:4",
            "writes up to 4 bytes past the end of the buffer of argument 1 (256 bytes)",
        ),
        (
            "global_load_dword v2, v1, s[4:5] offset:-8",
            "reads 8 bytes before the start of the buffer of argument 0 (256 bytes)",
        ),
        (
            "global_load_dword v2, v1, s[4:5] offset:2",
            "reads up to 2 bytes past the end of the buffer of argument 0 (256 bytes)",
        ),
        ("global_atomic_add v[2:3], v0, off", "writes far outside every buffer"),
        (
            "s_load_dword s20, s[4:5], 0x100",
            "reads up to 4 bytes past the end of the buffer of argument 0 (256 bytes)",
        ),
        (
            "buffer_store_short v0, v1, s[12:15], 0 offen offset:4",
            "writes up to 2 bytes past the end of the buffer of argument 0 (256 bytes)",
        ),
        (
            "scratch_store_dword v1, v0, off",
            "writes up to 4 bytes past the end of the lane's scratch memory (16 bytes)",
        ),
    ],
)
def test_an_access_outside_a_buffer(line, reason):
    ran = launch(DESCRIPTOR.format(4096) + f"v_lshlrev_b32 v1, 2, v0\n{line}", scratch=16)
    assert ran.report.memory_error == f"kernel kernel: `{line}` {reason}"


def test_a_load_that_llvm_has_widened_to_its_alignment_is_no_error():
    body = "s_load_dwordx4 s[20:23], s[4:5], 0\nv_mov_b32 v1, s23"
    assert run(body + STORE_V1, LANES[:3].copy()).second[0] == POISON


EXCHANGE = (
    "v_lshlrev_b32 v1, 2, v0\nds_write_b32 v1, v0\n{}\nv_xor_b32 v1, 256, v1\nds_read_b32 v1, v1"
)
OWN_DWORD = "v_lshl_add_u32 v0, s2, 7, v0\nv_lshlrev_b32 v1, 2, v0\n"
COUNTER = "v_mov_b32 v1, 0\nglobal_load_dword v2, v1, s[6:7]\nv_add_u32 v2, 1, v2\nglobal_store_dword v1, v2, s[6:7]"


def outcomes(body, groups=2):
    ran = [
        run(body, 1024, np.zeros(256, "u4"), groups=groups, threads=128, lds=512, order=order)
        for order in ORDERS
    ]
    return ran[0].report.order_matters, {each.second.tobytes() for each in ran}


@pytest.mark.parametrize(
    "body",
    [
        EXCHANGE.format("s_barrier") + STORE_V1,
        OWN_DWORD + "global_store_byte v0, v0, s[6:7]\nglobal_load_ubyte v2, v0, s[6:7]",
        OWN_DWORD
        + "global_store_dword v1, v0, s[6:7]\ns_barrier\nv_xor_b32 v1, 256, v1\nglobal_load_dword v2, v1, s[6:7]",
        "v_mov_b32 v1, 4\nglobal_load_dword v2, v1, s[4:5]\nglobal_store_dword v1, v1, s[6:7]",
        "v_cmp_gt_u32 vcc, 64, v0\ns_cbranch_vccz 1f\ns_barrier\n1:",
    ],
    ids=[
        "barrier",
        "bytes of their own",
        "global memory with a barrier",
        "equal stores",
        "a wave ends before the barrier",
    ],
)
def test_where_the_order_cannot_matter(body):
    matters, results = outcomes(body)
    assert not matters and len(results) == 1


@pytest.mark.parametrize(
    "body",
    [
        EXCHANGE.format("") + STORE_V1,
        EXCHANGE.format("s_barrier") + "\nv_lshlrev_b32 v2, 2, v0\nds_write_b32 v2, v2" + STORE_V1,
        "v_mov_b32 v1, s2\ns_barrier" + STORE_V1,
        OWN_DWORD
        + "global_store_dword v1, v0, s[4:5]\ns_barrier\nv_xor_b32 v1, 512, v1\nglobal_load_dword v1, v1, s[4:5]"
        + STORE_V1,
        COUNTER,
    ],
    ids=[
        "read after write",
        "write after read",
        "workgroups write",
        "workgroups read",
        "lost update",
    ],
)
def test_a_race_is_noticed_and_some_order_shows_it(body):
    matters, results = outcomes(body)
    assert matters and len(results) > 1


def test_atomics_lose_nothing_in_any_order():
    _, results = outcomes(
        "v_mov_b32 v1, 0\nv_mov_b32 v2, 1.0\nglobal_atomic_add_f32 v1, v2, s[6:7]", groups=20
    )
    assert [np.frombuffer(each, "f4")[0] for each in results] == [20 * 128]


def test_float_atomics_differ_between_orders_only_by_rounding():
    terms = np.random.default_rng(0).random(1024, "f4")
    body = (
        OWN_DWORD
        + "global_load_dword v2, v1, s[4:5]\nv_mov_b32 v1, 0\nglobal_atomic_add_f32 v1, v2, s[6:7]"
    )
    sums = {
        run(body, terms, np.zeros(1, "f4"), groups=8, threads=128, order=order).second[0]
        for order in ORDERS
    }
    assert len(sums) > 1
    np.testing.assert_allclose([*sums], terms.sum(dtype="f8"), rtol=1e-5)
