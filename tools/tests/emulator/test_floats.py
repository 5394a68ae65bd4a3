"""Every floating-point instruction of the vector ALU, against numpy, ml_dtypes and fractions."""

import math
import operator as op
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import ml_dtypes
import numpy as np
import pytest
from assembly import needs_llvm, run_snippets

pytestmark = needs_llvm

ROWS = 640
TYPES = {
    "f16": np.float16,
    "f32": np.float32,
    "f64": np.float64,
    "i16": np.int16,
    "u16": np.uint16,
    "i32": np.int32,
    "u32": np.uint32,
    "u64": np.uint64,
}
FLOATS = ("f16", "f32", "f64")
FLOAT8 = {"fp8": ml_dtypes.float8_e4m3fnuz, "bf8": ml_dtypes.float8_e5m2fnuz}
ROUNDINGS = (round, math.ceil, math.floor, math.trunc)


def bits(array):
    return array.view(f"u{array.itemsize}").astype(np.uint64)


def edges(kind):
    if kind[0] != "f":
        info = np.iinfo(TYPES[kind])
        return (
            np.array(
                [
                    0,
                    1,
                    2,
                    3,
                    10,
                    24,
                    100,
                    127,
                    150,
                    255,
                    1023,
                    2049,
                    2051,
                    info.max,
                    info.max - 1,
                    info.min,
                    -1,
                    -2,
                    -15,
                    -24,
                    -140,
                    -1060,
                    2**24 + 1,
                    2**24 + 3,
                ],
                object,
            )
            % 2**info.bits
        )
    info = np.finfo(TYPES[kind])
    values = [
        0.0,
        -0.0,
        1,
        -1,
        0.5,
        1.5,
        -2.5,
        3,
        1 + info.eps,
        1 - info.epsneg,
        info.eps / 2,
        info.tiny,
        -info.tiny * 0.75,
        info.smallest_subnormal,
    ]
    return [
        *values,
        info.max,
        -info.max / 3,
        np.inf,
        -np.inf,
        np.nan,
        65519.99,
        65520,
        2**31,
        -(2**31) - 256,
        2**-25,
    ]


def columns(*kinds):
    """Each pair of edge values, and then random ones."""
    random = np.random.default_rng(0)

    def column(kind, picks):
        dtype = TYPES[kind]
        count = ROWS - len(picks)
        if kind[0] != "f":
            unsigned = f"u{np.dtype(dtype).itemsize}"
            return np.concatenate(
                [
                    edges(kind)[picks].astype(unsigned),
                    random.integers(0, 2**63, count).astype(unsigned),
                ]
            ).view(dtype)
        return np.concatenate(
            [
                np.array(edges(kind), np.float64)[picks],
                random.normal(size=count) * 8.0 ** random.integers(-2, 3, count),
            ]
        ).astype(dtype)

    pairs = np.array(list(product(range(24), repeat=2))).T
    return [
        column(kind, picks)
        for kind, picks in zip(kinds, [*pairs, random.integers(0, 24, 576)], strict=False)
    ]


def rounded(exact, kind, rounding=round):
    info = np.finfo(TYPES[kind])
    size = abs(exact)
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= size < Fraction(2) ** exponent
    step = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    value, sign = abs(rounding(exact / step) * step), -1 if exact < 0 else 1
    if value > Fraction(float(info.max)):
        return sign * (math.inf if abs(rounding(sign * 0.75)) else float(info.max))
    return sign * float(value)


def fma(kind, rounding=round):
    def one(a, b, c):
        if not (math.isfinite(a) and math.isfinite(b)):
            return a * b + c
        if not math.isfinite(c):
            return c
        if exact := Fraction(a) * Fraction(b) + Fraction(c):
            return rounded(exact, kind, rounding)
        return -(-a * b - c) if rounding is math.floor else a * b + c

    return lambda *arrays: np.array([*map(one, *(array.astype("f8").tolist() for array in arrays))])


def least(a, b):
    return np.where(a == b, np.where(np.signbit(a), a, b), np.fmin(a, b))


def most(a, b):
    return -least(-a, -b)


def median(a, b, c):
    by_size = np.take_along_axis(
        np.array([a, b, c]), np.lexsort([~np.signbit([a, b, c]), [a, b, c]], axis=0), 0
    )
    return np.where(np.isnan(by_size[2]), least(least(a, b), c), by_size[1])


def flushed(array):
    return np.where(abs(array) < np.finfo(array.dtype).tiny, np.copysign(0, array), array).astype(
        array.dtype
    )


def to_integer(kind, rounding=np.trunc):
    info = np.iinfo(TYPES[kind])
    return lambda a: np.clip(np.nan_to_num(rounding(a.astype("f8"))), info.min, info.max)


def class_of(a):
    size = np.select([np.isinf(a), abs(a) >= np.finfo(a.dtype).tiny, a != 0], [3, 2, 1])
    return np.where(np.isnan(a), 1, np.where(np.signbit(a), 5 - size, 6 + size))


def halves(word):
    return word.view(np.float16).reshape(-1, 2).T


def pair(low, high):
    return bits(low) | bits(high) << np.uint64(8 * low.itemsize)


@dataclass
class Case:
    snippet: str
    result: str
    """Its type, or `m` for a mask."""
    sources: list
    expected: np.ndarray
    slack: float | None = None
    """For an approximate instruction: the absolute error allowed beside one unit in the last place."""


def register(first, kind):
    return f"v[{first}:{first + 1}]" if kind.endswith("64") else f"v{first}"


def case(name, types, model, before="", after="", slack=None, given=3):
    result, *kinds = types.split()
    sources = columns(*kinds)
    operands = [
        "vcc" if result == "m" else register(8, result),
        *map(register, (2, 4, 6)[:given], kinds),
    ]
    snippet = name if " " in name else f"{name} {', '.join(operands)}"
    return Case(f"{before}\n{snippet} {after}", result, sources, model(*sources), slack)


def arithmetic():
    for t in FLOATS:
        one, two, three = (" ".join([t] * n) for n in (2, 3, 4))
        unary = {
            "trunc": np.trunc,
            "ceil": np.ceil,
            "floor": np.floor,
            "rndne": np.rint,
            "sqrt": np.sqrt,
            "rcp": np.reciprocal,
        }
        unary["frexp_mant"] = lambda a: np.frexp(a)[0]
        unary["fract"] = lambda a: np.minimum(a - np.floor(a), 1 - np.finfo(a.dtype).epsneg)
        binary = {"add": op.add, "mul": op.mul, "min": least, "max": most}
        binary |= {} if t == "f64" else {"sub": op.sub, "subrev": lambda a, b: b - a}
        for name, model in unary.items():
            # These take a denormal f32 for 0, and give none.
            flushes = t == "f32" and name in ("sqrt", "rcp")
            yield case(
                f"v_{name}_{t}",
                one,
                (lambda a, f=model: flushed(f(flushed(a)))) if flushes else model,
            )
        yield from (case(f"v_{name}_{t}", two, model) for name, model in binary.items())
        yield case(f"v_fma_{t}", three, fma(t))
        integer = "i16" if t == "f16" else "i32"
        yield case(f"v_ldexp_{t}", f"{two[:7]} {integer}", lambda a, n: np.ldexp(a.astype("f8"), n))
        yield case(
            f"v_frexp_exp_{integer}_{t}",
            f"{integer} {t}",
            lambda a: np.where(np.isfinite(a), np.frexp(a)[1], 0),
        )
        if t != "f16":
            yield case(f"v_fmac_{t}", three, fma(t), given=2)
        if t != "f64":
            yield case(f"v_min3_{t}", three, lambda a, b, c: least(least(a, b), c))
            yield case(f"v_max3_{t}", three, lambda a, b, c: most(most(a, b), c))
            yield case(f"v_med3_{t}", three, median)
    yield case("v_rcp_iflag_f32", "f32 f32", lambda a: flushed(1 / flushed(a)))
    yield case(
        "v_mul_legacy_f32", "f32 f32 f32", lambda a, b: np.where((a == 0) | (b == 0), 0, a * b)
    )
    yield case(
        "v_fmamk_f32 v8, v2, 0x40a00000, v4",
        "f32 f32 f32",
        lambda a, b: fma("f32")(a, np.full(ROWS, 5.0), b),
    )
    yield case(
        "v_fmaak_f32 v8, v2, v4, 0x40a00000",
        "f32 f32 f32",
        lambda a, b: fma("f32")(a, b, np.full(ROWS, 5.0)),
    )
    signalling = "v_mov_b32 v4, 0x7f800001"
    yield case("v_max_f32 v8, v2, v4", "f32 f32", lambda a: a * np.nan, signalling)


def approximations():
    for t in FLOATS:
        models = {"rsq": lambda a: 1 / np.sqrt(a)}
        if t != "f64":
            models |= {
                "exp": np.exp2,
                "log": np.log2,
                "sin": lambda a: np.sin(a % 1 * 2 * np.pi),
                "cos": lambda a: np.cos(a % 1 * 2 * np.pi),
            }
        for name, model in models.items():
            through = flushed if t == "f32" else np.asarray
            yield case(
                f"v_{name}_{t}",
                f"{t} {t}",
                lambda a, f=model, g=through: g(f(g(a).astype("f8")).astype(a.dtype)),
                slack=1e-15 * (name in ("sin", "cos")),
            )

    def dot(a, b, c):
        return (halves(a).astype("f8") * halves(b)).sum(0) + c

    words = [pair(*columns("f16", "f16")[::step]).astype("u4") for step in (1, -1)]
    sources = [*words, columns("f32", "f32", "f32")[2]]
    yield Case("v_dot2_f32_f16 v8, v2, v4, v6", "f32", sources, dot(*sources), 0)
    yield Case("v_dot2c_f32_f16 v8, v2, v4", "f32", sources, dot(*sources), 0)
    parts = "v_trig_preop_f64 v[8:9], v[2:3], 0\nv_trig_preop_f64 v[4:5], v[2:3], 1\nv_add_f64 v[8:9], v[8:9], v[4:5]"
    yield Case(parts, "f64", [np.linspace(-1e9, 1e9, ROWS)], np.full(ROWS, 2 / np.pi), 0)


def conversions():
    for t, integer in product(FLOATS, "iu"):
        integer += "16" if t == "f16" else "32"
        yield case(f"v_cvt_{integer}_{t}", f"{integer} {t}", to_integer(integer))
        yield case(f"v_cvt_{t}_{integer}", f"{t} {integer}", np.asarray)
    for to, source in (("f16", "f32"), ("f32", "f16"), ("f32", "f64"), ("f64", "f32")):
        yield case(f"v_cvt_{to}_{source}", f"{to} {source}", np.asarray)
    yield case("v_cvt_flr_i32_f32", "i32 f32", to_integer("i32", np.floor))
    yield case("v_cvt_rpi_i32_f32", "i32 f32", to_integer("i32", lambda a: np.floor(a + 0.5)))
    yield case("v_cvt_off_f32_i4", "f32 i32", lambda a: (a << 28 >> 28) / 16)
    yield from (
        case(f"v_cvt_f32_ubyte{n}", "f32 u32", lambda a, n=n: a >> 8 * n & 255) for n in range(4)
    )
    yield case("v_pack_b32_f16 v8, -v2, v4", "u32 f16 f16", lambda a, b: pair(-a, b))

    def truncated(a):
        return fma("f16", math.trunc)(a, np.ones(ROWS), np.full(ROWS, -0.0))

    yield case("v_cvt_pkrtz_f16_f32", "f16 f32 f32", lambda a, b: truncated(a))
    yield case(
        "v_cvt_pkrtz_f16_f32",
        "f16 f32 f32",
        lambda a, b: truncated(b),
        after="\nv_lshrrev_b32 v8, 16, v8",
    )
    every_byte = np.arange(ROWS, dtype="u4") % 256
    for name, dtype in FLOAT8.items():
        values = every_byte.astype("u1").view(dtype).astype("f4")
        yield Case(f"v_cvt_f32_{name} v8, v2", "f32", [every_byte + 0x100], values)
        yield Case(
            f"v_cvt_f32_{name}_sdwa v8, v2 src0_sel:BYTE_2", "f32", [every_byte << 16 | 7], values
        )
        yield Case(f"v_cvt_pk_f32_{name} v[8:9], v2", "f32", [every_byte + 0x100], values)
        yield Case(
            f"v_cvt_pk_f32_{name}_sdwa v[8:9], v2 src0_sel:WORD_1\nv_mov_b32 v8, v9",
            "f32",
            [every_byte << 24],
            values,
        )
        ties = (values + np.roll(values, 1)) / 2
        for a, b in (
            columns("f32", "f32"),
            (ties, np.nextafter(ties, 0)),
            (values * 1.03, values * 1.13),
        ):
            old, new = np.full(ROWS, 0x12345678, "u4"), pair(a.astype(dtype), b.astype(dtype))
            yield Case(f"v_cvt_pk_{name}_f32 v8, v2, v4", "u32", [a, b, old], new + 0x12340000)
            yield Case(
                f"v_cvt_pk_{name}_f32 v8, v2, v4 op_sel:[0,0,1]",
                "u32",
                [a, b, old],
                new * 65536 + 0x5678,
            )


def comparisons():
    holds = {
        "lt": op.lt,
        "eq": op.eq,
        "le": op.le,
        "gt": op.gt,
        "ge": op.ge,
        "lg": lambda a, b: (a < b) | (a > b),
    }
    holds |= {f"n{name}": lambda a, b, f=f: ~f(a, b) for name, f in holds.items()}
    holds |= {"u": lambda a, b: np.isnan(a) | np.isnan(b), "o": lambda a, b: (a == a) & (b == b)}
    holds |= {"f": lambda a, b: np.zeros(ROWS), "tru": lambda a, b: np.ones(ROWS)}
    for t in FLOATS:
        yield from (case(f"v_cmp_{name}_{t}", f"m {t} {t}", model) for name, model in holds.items())
        yield case(f"v_cmp_class_{t}", f"m {t} u32", lambda a, mask: mask >> class_of(a) & 1)
        yield case(
            f"v_cmpx_class_{t} s[12:13], -{register(2, t)}, v4",
            f"m {t} u32",
            lambda a, mask: mask >> class_of(-a) & 1,
            after="\ns_mov_b64 vcc, exec",
        )


def modifiers():
    for t in FLOATS:
        d, a, b = (register(first, t) for first in (8, 2, 4))
        yield case(f"v_mul_{t} {d}, -|{a}|, -{b}", f"{t} {t} {t}", lambda a, b: -abs(a) * -b)
        yield case(
            f"v_add_{t} {d}, {a}, {b} clamp",
            f"{t} {t} {t}",
            lambda a, b: np.clip(np.nan_to_num(a + b), 0, 1) + 0,
        )
        yield case(f"v_mul_{t} {d}, -0.5, {a}", f"{t} {t}", lambda a: a / -2)
    yield case(
        "v_fmac_f64 v[8:9], 0x40450000, v[2:3]",
        "f64 f64 f64 f64",
        lambda a, b, c: fma("f64")(a, np.full(ROWS, 42.0), c),
    )
    yield case("v_mul_f16 v8, 0x4500, v2", "f16 f16", lambda a: a * 5)
    yield case(
        "v_cndmask_b32 v8, -v2, |v4|, vcc",
        "f32 f32 f32",
        lambda a, b: np.where(a < b, abs(b), -a),
        "v_cmp_lt_f32 vcc, v2, v4",
    )
    to_high, from_high = "v_lshlrev_b32 v2, 16, v2", "\nv_lshrrev_b32 v8, 16, v8"
    yield case("v_fma_f16", "f16 f16 f16 f16", fma("f16"), to_high, "op_sel:[1,0,0,1]" + from_high)
    yield case(
        "v_sub_f16_sdwa v8, -v2, v4",
        "f16 f16 f16",
        lambda a, b: -a - b,
        to_high,
        "dst_sel:WORD_1 src0_sel:WORD_1" + from_high,
    )
    mixed = "op_sel:[1,0,0] op_sel_hi:[1,0,1]"
    yield case(
        "v_fma_mix_f32 v8, -v2, |v4|, v6",
        "f32 f16 f32 f16",
        lambda a, b, c: fma("f32")(-a, abs(b), c),
        to_high,
        mixed,
    )
    yield case(
        "v_fma_mix_f32 v8, v2, 2.0, -1.0 op_sel_hi:[1,1,0]",
        "f32 f16",
        lambda a: a.astype("f4") * 2 - 1,
    )
    for name, after in (("lo", ""), ("hi", from_high)):
        yield case(
            f"v_fma_mix{name}_f16",
            "f16 f16 f32 f16",
            lambda *sources: fma("f32")(*sources),
            to_high,
            mixed + after,
        )


def packed():
    for t, names in (("f16", "add mul min max fma"), ("f32", "add mul fma")):
        low = columns(t, t, t)
        high = [column[::-1].copy() for column in low]
        for name in names.split():
            count = 3 if name == "fma" else 2
            model = {"add": op.add, "mul": op.mul, "min": least, "max": most, "fma": fma(t)}[name]
            operands = ", ".join(
                register(n, "64" if t == "f32" else "") for n in (8, 2, 4, 6)[: count + 1]
            )
            lists = {
                "op_sel": [1, 0, 0],
                "op_sel_hi": [1, 0, 1],
                "neg_lo": [0, 1, 0],
                "neg_hi": [1, 0, 1],
            }
            line = f"v_pk_{name}_{t} {operands} " + " ".join(
                f"{key}:{each[:count]}" for key, each in lists.items()
            )
            sources = [*map(pair, low, high)]
            to_low = "\nv_mov_b32 v8, v9" if t == "f32" else "\nv_lshrrev_b32 v8, 16, v8"
            yield Case(line, t, sources, model(*[high[0], -low[1], low[2]][:count]))
            yield Case(line + to_low, t, sources, model(*[-high[0], low[1], -high[2]][:count]))
    yield case(
        "v_pk_mul_f32 v[8:9], v[2:3], 4.0 op_sel_hi:[0,0]\nv_mov_b32 v8, v9",
        "f32 f32",
        lambda a: a * 4,
    )
    yield case(
        "v_pk_mul_f16 v8, v2, 4.0 op_sel_hi:[0,0]\nv_lshrrev_b32 v8, 16, v8",
        "f16 f16",
        lambda a: a * 4,
    )


def modes():
    def mode(first_bit, value):
        return f"s_setreg_imm32_b32 hwreg(HW_REG_MODE, {first_bit}, 2), {value}"

    for t in FLOATS:
        shift = 0 if t == "f32" else 2
        for number in (1, 2, 3):
            yield case(
                f"v_fma_{t}", " ".join([t] * 4), fma(t, ROUNDINGS[number]), mode(shift, number)
            )
        yield case(f"v_rndne_{t}", f"{t} {t}", np.rint, mode(shift, 1))
        yield case(
            f"v_mul_{t}", f"{t} {t} {t}", op.mul, mode(2 - shift, 1) + "\n" + mode(6 - shift, 0)
        )
        yield case(
            f"v_mul_{t}",
            f"{t} {t} {t}",
            lambda a, b: flushed(flushed(a) * flushed(b)),
            mode(4 + shift, 0),
        )
        yield case(f"v_mul_{t}", f"{t} {t} {t}", lambda a, b: flushed(a * b), mode(4 + shift, 1))
        yield case(
            f"v_mul_{t}", f"{t} {t} {t}", lambda a, b: flushed(a) * flushed(b), mode(4 + shift, 2)
        )
    read_back = "s_mov_b32 s12, 2\ns_setreg_b32 hwreg(HW_REG_MODE, 2, 2), s12\ns_getreg_b32 s12, hwreg(HW_REG_MODE, 1, 4)\nv_mov_b32 v8, s12"
    yield Case(read_back, "u32", [], np.full(ROWS, 0b1100))


def division():
    """LLVM's expansion of fdiv has to give the correctly rounded quotient."""
    random = np.random.default_rng(1)
    for t in ("f32", "f64"):
        n, d, out, sd, r, e, sn, q = (register(first, t) for first in (2, 4, 8, 22, 24, 26, 28, 30))
        refine = f"v_fma_{t} {e}, -{sd}, {r}, 1.0\nv_fma_{t} {r}, {e}, {r}, {r}\n"
        residue = f"v_fma_{t} {e}, -{sd}, {q}, {sn}\n"
        snippet = (
            f"v_div_scale_{t} {sd}, s[12:13], {d}, {d}, {n}\nv_rcp_{t} {r}, {sd}\n"
            + refine * (1 if t == "f32" else 2)
        )
        snippet += f"v_div_scale_{t} {sn}, vcc, {n}, {d}, {n}\nv_mul_{t} {q}, {sn}, {r}\n{residue}"
        snippet += f"v_fma_{t} {q}, {e}, {r}, {q}\n{residue}" * (t == "f32")
        snippet += f"v_div_fmas_{t} {q}, {e}, {r}, {q}\nv_div_fixup_{t} {out}, {q}, {d}, {n}"
        anywhere = [
            np.frombuffer(random.bytes(2 * ROWS * int(t[1:]) // 8), TYPES[t]).reshape(2, -1)
            for _ in range(30)
        ]
        yield from (Case(snippet, t, [a, b], a / b) for a, b in (columns(t, t), *anywhere))
    snippet = "v_cvt_f32_f16 v22, v4\nv_rcp_f32 v22, v22\nv_fma_mixlo_f16 v22, v2, v22, 0 op_sel_hi:[1,0,0]\nv_div_fixup_f16 v8, v22, v4, v2"
    yield case(snippet, "f16 f16 f16", op.truediv, slack=0)


def _wrong_rows(each, values, flags):
    if each.result == "m":
        return np.flatnonzero(flags != each.expected), flags
    dtype = np.dtype(TYPES[each.result])
    got, expected = values.astype(f"u{dtype.itemsize}").view(dtype), each.expected.astype(dtype)
    same = (bits(got) == bits(expected)) | (np.isnan(got) & np.isnan(expected))
    if each.slack is not None:
        same |= abs(got - expected) <= np.spacing(abs(expected)).astype("f8") + each.slack
    return np.flatnonzero(~same), got


@pytest.mark.parametrize(
    "family",
    [arithmetic, approximations, conversions, comparisons, modifiers, packed, modes, division],
)
def test_against_the_model(family):
    with np.errstate(all="ignore"):
        cases = list(family())
        zeros = [np.zeros(ROWS, np.uint64)] * 4
        outputs = run_snippets(
            [(each.snippet, [*map(bits, each.sources), *zeros][:4]) for each in cases]
        )
        wrong = []
        for each, output in zip(cases, outputs, strict=True):
            rows, got = _wrong_rows(each, *output)
            wrong += [
                f"{each.snippet!r:.90} of {[s[n] for s in each.sources]}: {got[n]}, expected {each.expected[n]}"
                for n in rows[:2]
            ]
    assert not wrong, "\n".join(wrong)
