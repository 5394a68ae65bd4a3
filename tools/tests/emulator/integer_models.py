"""What each integer instruction computes, in Python's unbounded integers.

A model is its operands' types, the result's first, and a function of the sources. It gives the
result, which may be out of range, or a pair of that and the carry or SCC. `m` is a mask or SCC, and
`_` marks a source that is the destination's old value.
"""

import operator as op


def signed(value, width):
    return (value + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def as_type(value, kind):
    width = int(kind[1:])
    return signed(value, width) if kind[0] == "i" else value % (1 << width)


def saturated(value, kind):
    width = int(kind[1:])
    least = -(1 << width - 1) if kind[0] == "i" else 0
    return min(max(value, least), least + (1 << width) - 1)


def _digits(value, width):
    return format(value % (1 << width), f"0{width}b")


def _field(value, offset, width, kind):
    return as_type(value >> offset, f"{kind[0]}{width}") if width else 0


def _carried(total):
    return total, not 0 <= total < 1 << 32


def _permuted(high, low, selectors):
    data = (high << 32 | low).to_bytes(8, "little")
    table = [*data, *(255 * (data[n] >> 7) for n in (1, 3, 5, 7)), 0, *[255] * 243]
    return int.from_bytes(bytes(table[n] for n in selectors.to_bytes(4, "little")), "little")


def _dot(kind):
    width = int(kind[1:])
    return lambda a, b, c: (
        c + sum(as_type(a >> n, kind) * as_type(b >> n, kind) for n in range(0, 32, width))
    )


LOGIC = {
    "and": op.and_,
    "or": op.or_,
    "xor": op.xor,
    "andn2": lambda a, b: a & ~b,
    "orn2": lambda a, b: a | ~b,
    "nand": lambda a, b: ~(a & b),
    "nor": lambda a, b: ~(a | b),
    "xnor": lambda a, b: ~(a ^ b),
}
RELATIONS = {"eq": op.eq, "lg": op.ne, "gt": op.gt, "ge": op.ge, "lt": op.lt, "le": op.le}


def _scalar_of_width(w):
    u, i = f"u{w}", f"i{w}"

    def testing(function):
        return lambda *sources: (function(*sources), function(*sources) % (1 << w) != 0)

    return {
        **{f"s_{name}_b{w}": (f"{u} {u} {u}", testing(f)) for name, f in LOGIC.items()},
        f"s_lshl_b{w}": (f"{u} {u} u32", testing(lambda a, b: a << b % w)),
        f"s_lshr_b{w}": (f"{u} {u} u32", testing(lambda a, b: a >> b % w)),
        f"s_ashr_i{w}": (f"{i} {i} u32", testing(lambda a, b: a >> b % w)),
        f"s_bfe_u{w}": (f"{u} {u} u32", testing(lambda a, b: _field(a, b % w, b >> 16 & 127, u))),
        f"s_bfe_i{w}": (f"{i} {i} u32", testing(lambda a, b: _field(a, b % w, b >> 16 & 127, i))),
        f"s_not_b{w}": (f"{u} {u}", testing(op.invert)),
        f"s_bcnt0_i32_b{w}": (f"u32 {u}", testing(lambda a: _digits(a, w).count("0"))),
        f"s_bcnt1_i32_b{w}": (f"u32 {u}", testing(lambda a: _digits(a, w).count("1"))),
        f"s_cselect_b{w}": (f"{u} {u} {u} m", lambda a, b, scc: a if scc else b),
        f"s_bfm_b{w}": (f"{u} u32 u32", lambda a, b: (2 ** (a % w) - 1) << b % w),
        f"s_mov_b{w}": (f"{u} {u}", int),
        f"s_cmov_b{w}": (f"{u} {u} _{u} m", lambda a, old, scc: a if scc else old),
        f"s_brev_b{w}": (f"{u} {u}", lambda a: int(_digits(a, w)[::-1], 2)),
        f"s_ff0_i32_b{w}": (f"i32 {u}", lambda a: _digits(a, w)[::-1].find("0")),
        f"s_ff1_i32_b{w}": (f"i32 {u}", lambda a: _digits(a, w)[::-1].find("1")),
        f"s_flbit_i32_b{w}": (f"i32 {u}", lambda a: _digits(a, w).find("1")),
        "s_flbit_i32" + "_i64" * (w == 64): (f"i32 {i}", lambda a: _digits(a, w).find("10"[a < 0])),
        f"s_bitset0_b{w}": (f"{u} u32 _{u}", lambda a, old: old & ~(1 << a % w)),
        f"s_bitset1_b{w}": (f"{u} u32 _{u}", lambda a, old: old | 1 << a % w),
        f"s_bitcmp0_b{w}": (f"m {u} u32", lambda a, b: not a >> b % w & 1),
        f"s_bitcmp1_b{w}": (f"m {u} u32", lambda a, b: a >> b % w & 1),
    }


SCALAR = {
    **_scalar_of_width(32),
    **_scalar_of_width(64),
    "s_add_u32": ("u32 u32 u32", lambda a, b: _carried(a + b)),
    "s_sub_u32": ("u32 u32 u32", lambda a, b: _carried(a - b)),
    "s_addc_u32": ("u32 u32 u32 m", lambda a, b, scc: _carried(a + b + scc)),
    "s_subb_u32": ("u32 u32 u32 m", lambda a, b, scc: _carried(a - b - scc)),
    "s_add_i32": ("i32 i32 i32", lambda a, b: (a + b, signed(a + b, 32) != a + b)),
    "s_sub_i32": ("i32 i32 i32", lambda a, b: (a - b, signed(a - b, 32) != a - b)),
    "s_mul_i32": ("i32 i32 i32", op.mul),
    "s_abs_i32": ("i32 i32", lambda a: (abs(a), a != 0)),
    "s_absdiff_i32": ("i32 i32 i32", lambda a, b: (abs(signed(a - b, 32)), a != b)),
    "s_sext_i32_i8": ("i32 u32", lambda a: signed(a, 8)),
    "s_sext_i32_i16": ("i32 u32", lambda a: signed(a, 16)),
    "s_pack_ll_b32_b16": ("u32 u32 u32", lambda a, b: a % 65536 + b * 65536),
    "s_pack_lh_b32_b16": ("u32 u32 u32", lambda a, b: a % 65536 + b // 65536 * 65536),
    "s_pack_hh_b32_b16": ("u32 u32 u32", lambda a, b: a // 65536 + b // 65536 * 65536),
    **{
        f"s_lshl{n}_add_u32": ("u32 u32 u32", lambda a, b, n=n: _carried(a * 2**n + b))
        for n in (1, 2, 3, 4)
    },
    "s_cmp_eq_u64": ("m u64 u64", op.eq),
    "s_cmp_lg_u64": ("m u64 u64", op.ne),
    # These take their immediate as the last source.
    "s_movk_i32": ("i32 ki16", int),
    "s_cmovk_i32": ("i32 ki16 _i32 m", lambda k, old, scc: k if scc else old),
    "s_addk_i32": ("i32 ki16 _i32", lambda k, old: (k + old, signed(k + old, 32) != k + old)),
    "s_mulk_i32": ("i32 ki16 _i32", op.mul),
}
for t in ("i32", "u32"):
    SCALAR[f"s_min_{t}"] = (f"{t} {t} {t}", lambda a, b: (min(a, b), a < b))
    SCALAR[f"s_max_{t}"] = (f"{t} {t} {t}", lambda a, b: (max(a, b), a >= b))
    SCALAR[f"s_mul_hi_{t}"] = (f"{t} {t} {t}", lambda a, b: a * b >> 32)
    for name, relation in RELATIONS.items():
        SCALAR[f"s_cmp_{name}_{t}"] = (f"m {t} {t}", relation)
        SCALAR[f"s_cmpk_{name}_{t}"] = (f"m {t} k{t[0]}16", relation)

_TWO, _THREE = "u32 u32 u32", "u32 u32 u32 u32"
VECTOR = {
    **{f"v_{name}_b32": (_TWO, LOGIC[name]) for name in ("and", "or", "xor", "xnor")},
    "v_mov_b32": ("u32 u32", int),
    "v_mov_b64": ("u64 u64", int),
    "v_not_b32": ("u32 u32", op.invert),
    "v_bfrev_b32": SCALAR["s_brev_b32"],
    "v_ffbh_u32": SCALAR["s_flbit_i32_b32"],
    "v_ffbh_i32": SCALAR["s_flbit_i32"],
    "v_ffbl_b32": SCALAR["s_ff1_i32_b32"],
    "v_bfm_b32": SCALAR["s_bfm_b32"],
    "v_cndmask_b32": (f"{_TWO} m", lambda a, b, vcc: b if vcc else a),
    "v_add_co_u32": SCALAR["s_add_u32"],
    "v_sub_co_u32": SCALAR["s_sub_u32"],
    "v_subrev_co_u32": (_TWO, lambda a, b: _carried(b - a)),
    "v_addc_co_u32": SCALAR["s_addc_u32"],
    "v_subb_co_u32": SCALAR["s_subb_u32"],
    "v_subbrev_co_u32": (f"{_TWO} m", lambda a, b, vcc: _carried(b - a - vcc)),
    "v_mad_u64_u32": ("u64 u32 u32 u64", lambda a, b, c: (a * b + c, a * b + c >> 64 & 1)),
    "v_mad_i64_i32": ("i64 i32 i32 i64", lambda a, b, c: (a * b + c, a * b + c >> 64 & 1)),
    "v_mul_lo_u16": ("u16 u16 u16", op.mul),
    "v_mul_lo_u32": (_TWO, op.mul),
    "v_bfi_b32": (_THREE, lambda a, b, c: c ^ (b ^ c) & a),
    "v_alignbit_b32": (_THREE, lambda a, b, c: (a << 32 | b) >> c % 32),
    "v_alignbyte_b32": (_THREE, lambda a, b, c: (a << 32 | b) >> c % 4 * 8),
    "v_sad_u32": (_THREE, lambda a, b, c: abs(a - b) + c),
    "v_perm_b32": (_THREE, _permuted),
    "v_xad_u32": (_THREE, lambda a, b, c: (a ^ b) + c),
    "v_add3_u32": (_THREE, lambda a, b, c: a + b + c),
    "v_or3_b32": (_THREE, lambda a, b, c: a | b | c),
    "v_and_or_b32": (_THREE, lambda a, b, c: a & b | c),
    "v_lshl_or_b32": (_THREE, lambda a, b, c: a << b % 32 | c),
    "v_lshl_add_u32": (_THREE, lambda a, b, c: (a << b % 32) + c),
    "v_add_lshl_u32": (_THREE, lambda a, b, c: a + b << c % 32),
    "v_lshl_add_u64": ("u64 u64 u32 u64", lambda a, b, c: (a << b % 8) + c),
    "v_bcnt_u32_b32": (_TWO, lambda a, b: a.bit_count() + b),
}
# Those that `clamp` saturates, and those that also have a packed form.
SATURATING = {"v_add_i32": ("i32 i32 i32", op.add), "v_sub_i32": ("i32 i32 i32", op.sub)}
PACKED = {"v_pk_mul_lo_u16": VECTOR["v_mul_lo_u16"]}
for w in (16, 32, 64):
    count = "u16" if w == 16 else "u32"
    for name, t, shift in (
        ("lshlrev_b", "u", op.lshift),
        ("lshrrev_b", "u", op.rshift),
        ("ashrrev_i", "i", op.rshift),
    ):
        VECTOR[f"v_{name}{w}"] = (f"{t}{w} {count} {t}{w}", lambda n, a, f=shift, w=w: f(a, n % w))
        PACKED[f"v_pk_{name}16"] = VECTOR[f"v_{name}16"]
for t in ("i16", "u16", "i32", "u32"):
    two, three = " ".join([t] * 3), " ".join([t] * 4)
    VECTOR |= {
        f"v_min_{t}": (two, min),
        f"v_max_{t}": (two, max),
        f"v_min3_{t}": (three, min),
        f"v_max3_{t}": (three, max),
    }
    VECTOR[f"v_med3_{t}"] = (three, lambda *sources: sorted(sources)[1])
    SATURATING |= {f"v_add_{t}": (two, op.add), f"v_sub_{t}": (two, op.sub)}
    if t[0] == "u":
        SATURATING[f"v_subrev_{t}"] = (two, lambda a, b: b - a)
for s in "iu":
    short, whole, narrow = f"{s}16", f"{s}32", f"{s}24"
    for name in ("mad", "mad_legacy"):
        SATURATING[f"v_{name}_{short}"] = (" ".join([short] * 4), lambda a, b, c: a * b + c)
    for name in ("min", "max", "add", "sub", "mad"):
        PACKED[f"v_pk_{name}_{short}"] = (VECTOR | SATURATING)[f"v_{name}_{short}"]
    VECTOR[f"v_mad_{whole}_{short}"] = (
        f"{whole} {short} {short} {whole}",
        lambda a, b, c: a * b + c,
    )
    VECTOR[f"v_mul_{whole}_{narrow}"] = (f"{whole} {narrow} {narrow}", op.mul)
    VECTOR[f"v_mul_hi_{whole}_{narrow}"] = (f"{whole} {narrow} {narrow}", lambda a, b: a * b >> 32)
    VECTOR[f"v_mad_{whole}_{narrow}"] = (
        f"{whole} {narrow} {narrow} {whole}",
        lambda a, b, c: a * b + c,
    )
    VECTOR[f"v_mul_hi_{whole}"] = SCALAR[f"s_mul_hi_{whole}"]
    VECTOR[f"v_bfe_{whole}"] = (
        f"{whole} {whole} u32 u32",
        lambda a, b, c, t=whole: _field(a, b % 32, c % 32, t),
    )
    VECTOR[f"v_cvt_pk_{short}_{whole}"] = (
        f"u32 {whole} {whole}",
        lambda a, b, t=short: saturated(a, t) % 65536 + saturated(b, t) * 65536,
    )
    for w in (16, 8, 4):
        SATURATING[f"v_dot{32 // w}_{whole}_{s}{w}"] = (f"{whole} u32 u32 {whole}", _dot(f"{s}{w}"))
        VECTOR[f"v_dot{32 // w}c_i32_i{w}"] = ("i32 u32 u32 _i32", _dot(f"i{w}"))
VECTOR |= SATURATING

_PREDICATES = {**RELATIONS, "f": lambda a, b: False, "t": lambda a, b: True}
COMPARISONS = {
    f"v_cmp_{name.replace('lg', 'ne')}_{s}{w}": (f"m {s}{w} {s}{w}", holds)
    for name, holds in _PREDICATES.items()
    for s in "iu"
    for w in (16, 32, 64)
}
