"""The matrix instructions: their layouts as AMD's ISA gives them, and their rounding by mmasim."""

import re
from dataclasses import dataclass

import ml_dtypes
import numpy as np
import pytest
import torch
from assembly import needs_llvm, run
from mmasim.arithmetic.fdpa import MMA_GTR_FDPA, MMA_TR_FDPA
from test_floats import fma

from emulator_decoder import table_rows

pytestmark = needs_llvm
torch.set_num_threads(1)

ELEMENTS = {
    "f64": (np.float64, None),
    "f32": (np.float32, None),
    "i32": (np.int32, None),
    "i8": (np.int8, None),
    "xf32": (np.float32, torch.float32),
    "f16": (np.float16, torch.float16),
    "bf16": (ml_dtypes.bfloat16, torch.bfloat16),
    "fp8": (ml_dtypes.float8_e4m3fnuz, torch.float8_e4m3fnuz),
    "bf8": (ml_dtypes.float8_e5m2fnuz, torch.float8_e5m2fnuz),
}
KINDS_OF_VALUES = ("normal", "spread", "tiny", "any bits")


@dataclass
class Matrices:
    name: str

    def __post_init__(self):
        pattern = r"v_(s?)mfmac?_(...)_(\d+)x\d+x(\d+)_(?:(\d+)b_)?([a-z]+\d+)_?(.*)"
        sparse, self.d, size, depth, blocks, self.a, b = re.fullmatch(pattern, self.name).groups()
        self.sparse, self.b = bool(sparse), b or self.a
        self.size, self.depth, self.blocks = int(size), int(depth), int(blocks or 1)

    def factor_registers(self, values):
        """Of [block, row or column, k]: a lane has a run of k, and its number counts the row, then the block, then the run."""
        blocks, size, _ = values.shape
        runs = values.reshape(blocks, size, 64 // (blocks * size), -1).transpose(2, 0, 1, 3)
        return np.ascontiguousarray(runs).reshape(64, -1).view(np.uint32)

    def result_places(self):
        """The lane and the item of each [block, i, j], by the formulas of the ISA's "Output Layout"."""
        block, i, j = np.indices((self.blocks, self.size, self.size))
        height = 1 if self.d == "f64" else 4
        blocks_per_item = -(-64 * height // self.size**2)
        rows_per_item = 64 // blocks_per_item // self.size
        groups = self.size // (height * rows_per_item)
        item = i % height + height * (
            i // (height * rows_per_item) + groups * (block // blocks_per_item)
        )
        return j + self.size * (
            i // height % rows_per_item + rows_per_item * (block % blocks_per_item)
        ), item

    def product(self, a, b, c):
        """Of arrays whose last axis is k."""
        if self.a == "i8":
            return c + (a.astype("i4") * b).sum(-1, dtype="i4")
        if self.a in ("f32", "f64"):
            for k in range(a.shape[-1]):
                c = (
                    fma(self.a)(a[..., k].ravel(), b[..., k].ravel(), c.ravel())
                    .reshape(c.shape)
                    .astype(c.dtype)
                )
            return c
        # The parameters of mmasim.amd.sim for CDNA3, whose import would need a C compiler.
        model = (
            MMA_GTR_FDPA(24, 31, "RNE-FP32", 16)
            if a.itemsize == 1
            else MMA_TR_FDPA(24, 31, "RNE-FP32", 16 // a.itemsize)
        )
        tensors = [
            torch.from_numpy(x.view(f"i{x.itemsize}").copy()).view(ELEMENTS[kind][1])
            for x, kind in ((a, self.a), (b, self.b))
        ]
        result = model.dpa(*tensors, torch.from_numpy(c)).numpy()
        # For 8-bit inputs, mmasim takes a NaN in the running sum for a small number, and drops it.
        plain = c + (a.astype("f8") * b.astype("f8")).sum(-1)
        return np.where(np.isnan(plain) & (a.itemsize == 1), np.nan, result)


def values(random, shape, element, kind):
    dtype = np.dtype(ELEMENTS[element][0])
    if kind == "any bits" or dtype.kind == "i":
        return (
            np.frombuffer(random.bytes(int(np.prod(shape)) * dtype.itemsize), dtype)
            .reshape(shape)
            .copy()
        )
    info = ml_dtypes.finfo(dtype)
    scale = {
        "normal": 1.0,
        "spread": 2.0 ** random.integers(-6, 6, shape),
        "tiny": float(info.tiny) ** random.choice([0, 0.5, 1], (*shape[:-1], 1)),
    }[kind]
    return (random.normal(size=shape) * scale * (random.random(shape) > 0.1)).astype(dtype)


def span(file, first, registers):
    count = registers.shape[1]
    return f"{file}{first}" if count == 1 else f"{file}[{first}:{first + count - 1}]"


def check(name, kind):
    random, m = np.random.default_rng(0), Matrices(name)
    held = m.depth // 2 if m.sparse else m.depth
    a = values(random, (m.blocks, m.size, held), m.a, kind)
    b = values(random, (m.blocks, m.size, m.depth), m.b, kind)
    c = values(random, (m.blocks, m.size, m.size), m.d, kind)
    positions = np.broadcast_to(np.arange(held), a.shape)
    lanes, items = m.result_places()
    c_registers = np.zeros((64, items.max() + 1), c.dtype)
    c_registers[lanes, items] = c
    registers = np.zeros((64, 48), np.uint32)
    operands = [
        ("a", 0, c_registers.view(np.uint32)),
        ("a", 32, m.factor_registers(a)),
        ("v", 36, m.factor_registers(b)),
    ]
    for _, first, each in operands:
        registers[:, first : first + each.shape[1]] = each
    last = span(*operands[0])
    if m.sparse:
        chosen = np.sort(
            random.random((m.blocks, m.size, held // 2, 4)).argsort()[..., :2]
        ).reshape(a.shape)
        positions = positions // 2 * 4 + chosen
        in_lanes = m.factor_registers(chosen.astype(np.uint32))
        registers[:, 40] = (in_lanes << 2 * (np.arange(in_lanes.shape[1]) + in_lanes.shape[1])).sum(
            1
        )
        last = "v40 abid:1"
    moves = [f"{'a' if n < 36 else 'v'}[{n}:{n + 3}]" for n in range(0, 44, 4)]
    body = [
        "v_mul_u32_u24 v0, 192, v0",
        *(f"global_load_dwordx4 {r}, v0, s[4:5] offset:{16 * n}" for n, r in enumerate(moves)),
    ]
    body += [f"{name} {', '.join(span(*each) for each in operands)}, {last}"]
    body += [
        f"global_store_dwordx4 v0, {r}, s[4:5] offset:{16 * n}" for n, r in enumerate(moves[:8])
    ]
    got = run("\n".join(body), registers).first.view(c.dtype)[lanes, items]
    b_terms = np.take_along_axis(b[:, None], positions[:, :, None], -1)
    expected = m.product(np.broadcast_to(a[:, :, None], b_terms.shape), b_terms, c)
    np.testing.assert_array_equal(got, expected, err_msg=f"{name}, {kind}")


@pytest.mark.parametrize("kind", KINDS_OF_VALUES)
def test_every_matrix_instruction_gives_the_models_bits(kind):
    names = [name for name in table_rows() if "mfma" in name]
    assert len(names) > 40
    with np.errstate(all="ignore"):
        for name in names:
            check(name, kind)


def test_a_constant_accumulator():
    body = """v_mov_b64 v[2:3], 0
        v_mfma_f32_16x16x16_f16 v[4:7], v[2:3], v[2:3], 2.0
        v_mfma_f64_16x16x4_f64 v[8:15], v[2:3], v[2:3], -1.0
        v_cvt_f32_f64 v4, v[14:15]
        v_lshlrev_b32 v0, 4, v0
        global_store_dwordx4 v0, v[4:7], s[4:5]"""
    assert run(body, np.zeros((64, 4), "f4")).first.tolist() == [[-1, 2, 2, 2]] * 64
