"""Every integer instruction of the scalar and vector ALUs, against integer_models.py."""

import random
from itertools import product

import pytest
from assembly import needs_llvm, run_snippets
from integer_models import (
    COMPARISONS,
    LOGIC,
    PACKED,
    SATURATING,
    SCALAR,
    VECTOR,
    as_type,
    saturated,
)

pytestmark = needs_llvm

ROWS = 256
IMMEDIATE = 0x8001


def _width(kind):
    return int(kind.lstrip("_k")[1:])


def _edges(kind):
    top = 1 << _width(kind)
    return [
        0,
        1,
        2,
        15,
        31,
        32,
        63,
        0x8001,
        0x0C080A0D,
        0x100004,
        top // 2 - 1,
        top // 2,
        top - 0x7FFF,
        top - 1,
    ]


def _rows(kinds):
    """a, b, c and the flag: each pair of edge values and then random ones, with noise in the bits
    that a narrow operand must ignore."""
    choose = random.Random(" ".join(kinds))
    widest = [*(kind for kind in kinds if kind != "m"), "u32", "u32", "u32"][:3]
    rows = [(a, b, choose.choice(_edges(widest[2]))) for a, b in product(*map(_edges, widest[:2]))]
    rows += [[choose.getrandbits(64) for _ in range(3)] for _ in range(ROWS - len(rows))]

    def noisy(value, kind):
        return (value % (1 << _width(kind)) | choose.getrandbits(64) << _width(kind)) % (1 << 64)

    return [(*map(noisy, row, widest), choose.getrandbits(1)) for row in rows]


def _sources(kinds, row):
    for position, kind in enumerate(kinds):
        if kind == "m":
            yield row[3]
        else:
            value = {"_": row[2], "k": IMMEDIATE}.get(kind[0], row[position])
            yield as_type(value, kind.lstrip("_k"))


def _register(file, first, kind):
    return f"{file}[{first}:{first + 1}]" if _width(kind) == 64 else f"{file}{first}"


def _operands(file, first, kinds):
    for position, kind in enumerate(kinds):
        if kind[0] == "k":
            yield hex(IMMEDIATE)
        elif kind[0] not in "m_":
            yield _register(file, first + 2 * position, kind)


def _outcome(result_kind, answer, row, keeps_high_half=False):
    """The 64 bits of the destination, which started as c, and the flag."""
    if result_kind == "m":
        return row[2], int(answer)
    value, flag = answer if isinstance(answer, tuple) else (answer, row[3])
    width = _width(result_kind)
    written = width if keeps_high_half else max(width, 32)
    return row[2] >> written << written | value % (1 << width), int(flag)


def _on_each_lane(line):
    """Runs a scalar instruction on s[12:17] into s[18:19] and SCC, for one lane after another."""
    reads = "\n".join(f"v_readlane_b32 s{10 + n}, v{n}, m0" for n in range(2, 10))
    return f"""s_mov_b32 m0, 0
        1: {reads}
        s_bitcmp1_b64 vcc, m0
        {line}
        s_cselect_b32 s20, 1, 0
        v_writelane_b32 v8, s18, m0
        v_writelane_b32 v9, s19, m0
        v_writelane_b32 v11, s20, m0
        s_add_u32 m0, m0, 1
        s_cmp_lt_u32 m0, 64
        s_cbranch_scc1 1b
        v_cmp_ne_u32 vcc, 0, v11"""


def _scalar_cases():
    for name, (types, model) in SCALAR.items():
        result, *kinds = types.split()
        operands = [
            *([] if result == "m" else [_register("s", 18, result)]),
            *_operands("s", 12, kinds),
        ]
        rows = _rows([kind.replace("k", "").replace("16", "32") for kind in kinds])
        expected = [_outcome(result, model(*_sources(kinds, row)), row) for row in rows]
        yield name, _on_each_lane(f"{name} {', '.join(operands)}"), rows, expected
    saving = LOGIC | {"andn1": lambda a, b: ~a & b, "orn1": lambda a, b: ~a | b}
    for logic, how in [*product(saving, ["saveexec"]), *product(["andn1", "andn2"], ["wrexec"])]:
        name, rows = f"s_{logic}_{how}_b64", _rows(["u64", "u64"])
        execs = [saving[logic](a, b) % (1 << 64) for a, b, _, _ in rows]
        line = f"s_mov_b64 exec, s[14:15]\n{name} s[18:19], s[12:13]\n"
        saved = execs if how == "wrexec" else [row[1] for row in rows]
        yield (
            name,
            _on_each_lane(line + "s_mov_b64 exec, -1"),
            rows,
            [(s, int(e != 0)) for s, e in zip(saved, execs, strict=True)],
        )
        yield (
            f"{name} exec",
            _on_each_lane(line + "s_mov_b64 s[18:19], exec\ns_mov_b64 exec, -1"),
            rows,
            [(e, int(e != 0)) for e in execs],
        )


def _vector_cases():
    for name, (types, model) in (VECTOR | COMPARISONS).items():
        result, *kinds = types.split()
        rows = _rows(kinds)
        answers = [model(*_sources(kinds, row)) for row in rows]
        operands = ["vcc" if result == "m" else _register("v", 8, result)]
        operands += ["vcc"] * isinstance(answers[0], tuple)
        operands += [*_operands("v", 2, kinds), *["vcc"] * ("m" in kinds)]
        line = f"{name} {', '.join(operands)}"
        # The 16-bit instructions that came with op_sel keep the other half. Older ones clear it.
        keeps = (
            result[1:] == "16"
            and "legacy" not in name
            and (len(kinds) == 3 or name in ("v_add_i16", "v_sub_i16"))
        )
        yield (
            name,
            line,
            rows,
            [_outcome(result, a, row, keeps) for a, row in zip(answers, rows, strict=True)],
        )
        if name in SATURATING:
            yield (
                f"{name} clamp",
                f"{line} clamp",
                rows,
                [
                    _outcome(result, saturated(a, result), row, keeps)
                    for a, row in zip(answers, rows, strict=True)
                ],
            )


def _packed_cases():
    for name, (types, model) in PACKED.items():
        result, *kinds = types.split()
        rows = [(a | b << 16 & 0xFFFFFFFF, b, c, flag) for a, b, c, flag in _rows(kinds)]
        line = f"{name} v8, {', '.join(_operands('v', 2, kinds))}"
        variants = [("", (0, 0, 0), (1, 1, 1)), ("", (1, 0, 1), (0, 0, 1))]
        variants += [("clamp", (0, 1, 0), (1, 0, 0))] * (name.replace("pk_", "") in SATURATING)
        for clamp, *selections in variants:
            expected = []
            for row in rows:
                halves = [
                    model(
                        *(
                            as_type(v >> 16 * s, k)
                            for v, s, k in zip(row, chosen, kinds, strict=False)
                        )
                    )
                    for chosen in selections
                ]
                low, high = (saturated(half, result) if clamp else half for half in halves)
                expected.append(_outcome("u32", low % 65536 + high * 65536, row))
            modifiers = (
                "op_sel:{} op_sel_hi:{} ".format(*(list(s[: len(kinds)]) for s in selections))
                + clamp
            )
            yield f"{name} {modifiers}", f"{line} {modifiers}", rows, expected


def _sdwa_cases():
    parts = {
        "BYTE_0": (0, 8),
        "BYTE_1": (8, 8),
        "BYTE_2": (16, 8),
        "BYTE_3": (24, 8),
        "WORD_0": (0, 16),
        "WORD_1": (16, 16),
        "DWORD": (0, 32),
    }
    rows = _rows(["u32", "u32"])
    for (part, (low, width)), unused in product(parts.items(), ("PAD", "SEXT", "PRESERVE")):
        line = f"v_sub_u32_sdwa v8, sext(v2), v4 dst_sel:{part} dst_unused:UNUSED_{unused} src0_sel:{part} src1_sel:BYTE_2"
        expected = []
        for row in rows:
            value = as_type(
                as_type(row[0] >> low, f"i{width}") - (row[1] >> 16 & 255),
                "ui"[unused == "SEXT"] + str(width),
            )
            kept = row[2] & ~(2**width - 1 << low) if unused == "PRESERVE" else 0
            expected.append(_outcome("u32", value << low | kept, row))
        yield f"sdwa {part} {unused}", line, rows, expected
    line = "v_cmp_lt_i32_sdwa vcc, sext(v2), v4 src0_sel:WORD_1 src1_sel:BYTE_0"
    yield (
        "sdwa comparison",
        line,
        rows,
        [(c, int(as_type(a >> 16, "i16") < b % 256)) for a, b, c, _ in rows],
    )


def _operand_cases():
    rows = _rows(["u64", "u64"])
    for line, value in {
        "v_mov_b64 v[8:9], -16": 2**64 - 16,
        "v_mov_b64 v[8:9], 0.5": 0x3FE0000000000000,
        "v_mov_b64 v[8:9], 0x80000000": 0x80000000,
        "s_mov_b64 s[12:13], 0xfffffff0\nv_mov_b64 v[8:9], s[12:13]": 0xFFFFFFF0,
        "v_mov_b32 v8, -4.0\nv_mov_b32 v9, 0.15915494": 0x3E22F983C0800000,
        "v_pk_add_u16 v8, -2, 1\nv_pk_add_u16 v9, 3, 64 op_sel_hi:[0,1]": 0x00030043FFFFFFFF,
        "v_accvgpr_write_b32 a3, 7\nv_accvgpr_mov_b32 a9, a3\nv_accvgpr_read_b32 v8, a9\nv_accvgpr_read_b32 v9, a8": 0x7FFB7FFB00000007,
    }.items():
        yield line, line, rows, [(value, row[3]) for row in rows]
    yield (
        "v_pk_mov_b32",
        "v_pk_mov_b32 v[8:9], v[2:3], v[4:5] op_sel:[1,0]",
        rows,
        [(a >> 32 | b % 2**32 << 32, f) for a, b, _, f in rows],
    )
    yield (
        "v_swap_b32",
        "v_swap_b32 v8, v9",
        rows,
        [(c >> 32 | c % 2**32 << 32, f) for _, _, c, f in rows],
    )
    yield (
        "v_mbcnt",
        "v_mbcnt_lo_u32_b32 v8, v2, 0\nv_mbcnt_hi_u32_b32 v8, v3, v8",
        rows,
        [_outcome("u32", (row[0] % 2 ** (n % 64)).bit_count(), row) for n, row in enumerate(rows)],
    )
    # A lane that is off keeps its register, and gives 0 to a mask.
    off = "s_mov_b64 exec, vcc\n"
    yield (
        "exec",
        off + "v_mov_b64 v[8:9], v[2:3]",
        rows,
        [(a if f else c, f) for a, _, c, f in rows],
    )
    yield (
        "exec and a mask",
        off + "v_cmp_le_u64 vcc, v[2:3], v[4:5]",
        rows,
        [(c, f & (a <= b)) for a, b, c, f in rows],
    )
    yield (
        "v_cmpx",
        "v_cmpx_gt_u64 vcc, v[2:3], v[4:5]\nv_mov_b64 v[8:9], 5",
        rows,
        [(5 if a > b else c, int(a > b)) for a, b, c, _ in rows],
    )
    indexed = "s_set_gpr_idx_on 2, gpr_idx(SRC0)\nv_mov_b32 v8, v2\ns_set_gpr_idx_mode gpr_idx(DST)\ns_set_gpr_idx_idx 6\nv_mov_b32 v3, v5\ns_set_gpr_idx_off"
    yield "indexing", indexed, rows, [(b, f) for _, b, _, f in rows]


@pytest.mark.parametrize(
    "cases", [_scalar_cases, _vector_cases, _packed_cases, _sdwa_cases, _operand_cases]
)
def test_against_the_model(cases):
    cases = list(cases())
    outputs = run_snippets(
        [(snippet, list(zip(*rows, strict=True))) for _, snippet, rows, _ in cases]
    )
    wrong = {}
    for (name, _, rows, expected), (values, flags) in zip(cases, outputs, strict=True):
        for row, wanted, *got in zip(rows, expected, values.tolist(), flags.tolist(), strict=True):
            if tuple(got) != wanted:
                wrong[name] = (
                    f"of {[*map(hex, row)]}: {[*map(hex, got)]}, expected {[*map(hex, wanted)]}"
                )
    assert not wrong, "\n".join(map(" ".join, wrong.items()))
