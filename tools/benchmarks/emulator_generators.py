"""Seeded programs that are not in the corpus, each with its inputs and torch's results."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
import torch.nn.functional as nn
from iree.compiler.extras.fx_importer import FxImporter

FIRST_UNUSUAL_SEED = 1000
ELEMENTS = {
    torch.float64: "f64",
    torch.float32: "f32",
    torch.float16: "f16",
    torch.bfloat16: "bf16",
    torch.float8_e4m3fnuz: "f8E4M3FNUZ",
    torch.float8_e5m2fnuz: "f8E5M2FNUZ",
    torch.int8: "i8",
    torch.int16: "i16",
    torch.int32: "i32",
    torch.int64: "i64",
}
# Of the size of a value, or of a typical one where it is smaller.
_TOLERANCES = {torch.float64: 1e-9, torch.float32: 1e-4, torch.float16: 6e-3, torch.bfloat16: 4e-2}
_FLOATS = (torch.float32, torch.float32, torch.float16, torch.bfloat16)
_INTEGERS = (torch.int8, torch.int16, torch.int32, torch.int64)


@dataclass(frozen=True)
class Program:
    title: str
    text: str
    inputs: Sequence[Any]
    expected: Sequence[Any]
    tolerance: float
    flags: Sequence[str] = ()


def generate(seed: int) -> Program:
    torch.manual_seed(seed)
    if seed >= FIRST_UNUSUAL_SEED:
        return _unusual_matmul(random.Random(seed), seed)
    return _KINDS[seed % len(_KINDS)](random.Random(seed))


def _tensor(dtype: Any, *shape: int) -> Any:
    if dtype.is_floating_point:
        return torch.randn(shape, dtype=torch.float64).to(dtype)
    return torch.randint(torch.iinfo(dtype).min, torch.iinfo(dtype).max, shape, dtype=dtype)


def _size(choose: random.Random, most: int) -> int:
    """As often one that suits the hardware as one that does not."""
    aligned = [n for n in (16, 32, 48, 64, 96, 128, 256, 512, 1024, 2048) if n <= most]
    return choose.choice(aligned) if aligned and choose.random() < 0.6 else choose.randint(2, most)


def _title(name: str, inputs: Sequence[Any], dynamic: bool) -> str:
    types = ["x".join([*map(str, each.shape), ELEMENTS[each.dtype]]) for each in inputs]
    return f"{name} of {', '.join(types)}" + ", dynamic" * dynamic


def _exported(
    name: str, function: Callable[..., Any], inputs: Sequence[Any], choose: random.Random
) -> Program:
    """The reference is computed in f64. In one of three, the inputs' first sizes are dynamic."""

    class Module(torch.nn.Module):  # type: ignore[misc]
        def forward(self, *arguments: Any) -> Any:
            return function(*arguments)

    def results(arguments: Sequence[Any]) -> list[Any]:
        given = function(*arguments)
        return list(given) if isinstance(given, tuple) else [given]

    dynamic = choose.random() < 1 / 3
    shapes = (tuple({0: torch.export.Dim.AUTO} for _ in inputs),) if dynamic else None
    importer = FxImporter()
    exported = torch.export.export(Module(), tuple(inputs), dynamic_shapes=shapes)
    importer.import_frozen_program(exported)
    wide = results([each.double() if each.is_floating_point() else each for each in inputs])
    expected = [w.to(own.dtype) for w, own in zip(wide, results(inputs), strict=True)]
    tolerance = _TOLERANCES.get(inputs[0].dtype, 0)
    return Program(_title(name, inputs, dynamic), str(importer.module), inputs, expected, tolerance)


def _matmul(choose: random.Random) -> Program:
    dtype = choose.choice([*[*ELEMENTS][:7], torch.float16, torch.bfloat16, torch.int8])
    sizes = {"b": choose.randint(2, 3), "n": _size(choose, 160), "k": _size(choose, 300)}
    sizes["m"] = choose.choice([1, 4, 8]) if choose.random() < 0.25 else _size(choose, 160)
    axes = choose.choice(["mk kn mn", "mk nk mn", "km kn mn", "bmk bkn bmn", "bmk nk bmn"]).split()
    return _contraction(dtype, sizes, axes, dynamic=choose.random() < 0.25)


def _unusual_matmul(choose: random.Random, seed: int) -> Program:
    """With 8 rows, for which IREE takes the sparse instructions, or with a flag."""
    dtype = [*ELEMENTS][2 + seed // 4 % 5]
    flag = (
        "",
        "--iree-opt-data-tiling",
        "--iree-llvmgpu-use-direct-load",
        "--iree-dispatch-creation-enable-split-reduction",
    )[seed % 4]
    sizes = {"m": choose.choice([64, 128]) if flag else 8, "n": choose.choice([64, 256])}
    sizes["k"] = 16384 if "split" in flag else choose.choice([256, 1024])
    program = _contraction(dtype, sizes, ["mk", choose.choice(["nk", "kn"]), "mn"], dynamic=False)
    return replace(program, title=f"{program.title} {flag}", flags=flag.split())


def _contraction(dtype: Any, sizes: dict[str, int], axes: list[str], *, dynamic: bool) -> Program:
    wide = torch.float32 if dtype.is_floating_point else torch.int32
    wide = dtype if dtype == torch.float64 else wide
    inputs = [_tensor(dtype, *(sizes[axis] for axis in each)) for each in axes[:2]]
    a, b, c = (
        "tensor<{}x{}>".format(
            "x".join("?" if dynamic and axis == "m" else str(sizes[axis]) for axis in each),
            ELEMENTS[element],
        )
        for each, element in zip(axes, (dtype, dtype, wide), strict=True)
    )
    loops, narrow, sum_ = axes[2] + "k", ELEMENTS[dtype], ELEMENTS[wide]
    maps = ", ".join(f"affine_map<({', '.join(loops)}) -> ({', '.join(each)})>" for each in axes)
    iterators = ", ".join(['"parallel"'] * len(axes[2]) + ['"reduction"'])
    letter, extend = ("f", "extf") if dtype.is_floating_point else ("i", "extsi")
    extend = "bitcast" if dtype == wide else extend
    text = f"""func.func @main(%a: {a}, %b: {b}) -> {c} {{
  %zero = arith.constant {"0.0" if letter == "f" else 0} : {sum_}
  %axis = arith.constant {axes[0].index("m")} : index
  %m = tensor.dim %a, %axis : {a}
  %empty = tensor.empty({"%m" * dynamic}) : {c}
  %zeros = linalg.fill ins(%zero : {sum_}) outs(%empty : {c}) -> {c}
  %c = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}}
      ins(%a, %b : {a}, {b}) outs(%zeros : {c}) {{
  ^bb0(%x: {narrow}, %y: {narrow}, %old: {sum_}):
    %wide_x = arith.{extend} %x : {narrow} to {sum_}
    %wide_y = arith.{extend} %y : {narrow} to {sum_}
    %product = arith.mul{letter} %wide_x, %wide_y : {sum_}
    %new = arith.add{letter} %old, %product : {sum_}
    linalg.yield %new : {sum_}
  }} -> {c}
  return %c : {c}
}}
"""
    equation = "{},{}->{}".format(*axes)
    expected = torch.einsum(equation, *(each.double() for each in inputs)).to(wide)
    title = _title(f"matmul {equation}", inputs, dynamic)
    return Program(title, text, inputs, [expected], _TOLERANCES.get(wide, 0))


def _convolution(choose: random.Random) -> Program:
    dtype, window = choose.choice(_FLOATS), choose.choice([1, 2, 3, 3])
    channels, filters = _size(choose, 32), _size(choose, 48)
    stride, padding = choose.randint(1, 2), choose.randint(0, window // 2)
    image = _tensor(dtype, 2, channels, choose.randint(5, 18), choose.randint(5, 18))
    name = choose.choice(["conv2d", "conv2d", "conv2d", "depthwise", "max_pool2d", "avg_pool2d"])
    title = f"{name} (stride {stride}, padding {padding})"
    if "pool" in name:
        return _exported(title, lambda x: getattr(nn, name)(x, 3, stride, padding), [image], choose)
    groups, filters = (channels, channels) if name == "depthwise" else (1, filters)
    weights = _tensor(dtype, filters, channels // groups, window, window)
    return _exported(
        title,
        lambda x, w, b: nn.conv2d(x, w, b, stride, padding, 1, groups),
        [image, weights, _tensor(dtype, filters)],
        choose,
    )


def _attention(choose: random.Random) -> Program:
    dtype = choose.choice([torch.float16, torch.float16, torch.bfloat16, torch.float32])
    queries, keys, head = _size(choose, 96), _size(choose, 128), choose.choice([16, 32, 64])
    inputs = [_tensor(dtype, 2, 2, length, head) for length in (queries, keys, keys)]
    functions: dict[str, Callable[..., Any]] = {
        "attention": nn.scaled_dot_product_attention,
        "causal": lambda q, k, v: nn.scaled_dot_product_attention(q, k, v, is_causal=True),
        "spelled out": lambda q, k, v: (q @ k.transpose(2, 3) / 8).softmax(-1) @ v,
    }
    name = choose.choice(["attention", *functions])
    return _exported(name, functions[name], inputs, choose)


def _reduction(choose: random.Random) -> Program:
    axis = choose.choice([0, 1, 1])
    exact: dict[str, Callable[..., Any]] = {
        "amax": lambda x: x.amax(axis),
        "amin": lambda x: x.amin(axis),
        "argmax": lambda x: x.argmax(axis),
        "sum": lambda x: x.sum(axis),
        "count": lambda x: (x > 0).sum(axis),
    }
    others: dict[str, Callable[..., Any]] = {
        "softmax": lambda x: x.softmax(axis),
        "log_softmax": lambda x: x.log_softmax(axis),
        "variance": lambda x: x.var(axis),
        "layer_norm": lambda x: nn.layer_norm(x, x.shape[1:]),
        "rms_norm": lambda x: x * (x.square().mean(1, keepdim=True) + 1e-5).rsqrt(),
        "cumsum": lambda x: x.cumsum(axis),
    }
    functions = exact | others
    name = choose.choice([*functions])
    # IREE adds a narrow type in that type, which no tolerance would tell from a wrong sum.
    dtypes = {"sum": [torch.float32, torch.float64, *_INTEGERS]}.get(name) or (
        [*_FLOATS, torch.float64, *_INTEGERS] if name in exact else [torch.float32]
    )
    rows = _tensor(choose.choice(dtypes), _size(choose, 48), _size(choose, 2048))
    return _exported(f"{name} along {axis}", functions[name], [rows], choose)


def _scatter(choose: random.Random) -> Program:
    dtype = choose.choice([torch.float32, torch.float16, torch.int32, torch.int64, torch.int8])
    rows, columns = _size(choose, 96), _size(choose, 96)
    count = choose.randint(2, rows)
    distinct, repeated = torch.randperm(rows)[:count], torch.randint(rows, (count,))
    table, updates = _tensor(dtype, rows, columns), _tensor(dtype, count, columns)
    each = torch.randint(rows, (count, columns))
    forms: list[tuple[str, Callable[..., Any], list[Any]]] = [
        ("index_put", lambda t, i, u: t.index_put((i,), u), [distinct, updates]),
        ("accumulate", lambda t, i, u: t.index_put((i,), u, True), [repeated, updates]),
        ("scatter_add", lambda t, i, u: t.scatter_add(0, i, u), [each, updates]),
        ("gather", lambda t, i: t.gather(0, i), [each]),
        ("index_select", lambda t, i: t.index_select(0, i) + 1, [repeated]),
    ]
    name, function, inputs = choose.choice(forms)
    return _exported(name, function, [table, *inputs], choose)


def _sort(choose: random.Random) -> Program:
    dtype = choose.choice([torch.float32, torch.float16, torch.int32, torch.int64, torch.int16])
    rows, columns = _size(choose, 16), _size(choose, 64)
    # No ties, whose order is free.
    keys = (torch.randperm(rows * columns) - 300).reshape(rows, columns).to(dtype)
    axis, descending = choose.randint(0, 1), choose.random() < 0.5
    name, function = choose.choice(
        [
            (f"sort along {axis}", lambda x: tuple((x + 1).sort(axis, descending))),
            (f"sort along {axis}", lambda x: tuple((x + 1).sort(axis, descending))),
            ("topk", lambda x: tuple(x.topk(2))),
        ]
    )
    return _exported(name, function, [keys], choose)


_ON_FLOATS: dict[str, Callable[..., Any]] = {
    **{
        name: lambda x, y, name=name: getattr(torch, name)(x)
        for name in [
            "exp",
            "expm1",
            "tanh",
            "sigmoid",
            "erf",
            "sin",
            "cos",
            "atan",
            "floor",
            "ceil",
            "round",
            "sinh",
            "sign",
        ]
    },
    **{
        name: lambda x, y, name=name: getattr(torch, name)(x.abs() + 1)
        for name in ["log", "log2", "log1p", "sqrt", "rsqrt", "reciprocal"]
    },
    **{name: getattr(torch, name) for name in ("div", "atan2", "maximum", "minimum", "mul")},
    "pow": lambda x, y: (x.abs() + 1) ** y.clamp(-1, 1),
    "gelu": lambda x, y: nn.gelu(x),
    "large sin": lambda x, y: (x * 16384).clamp(-32768, 32768).sin(),
    "where": lambda x, y: torch.where(x < y, x, -y),
    "to int": lambda x, y: (x * 16).to(torch.int32),
    "to long": lambda x, y: (x * 16).to(torch.int64),
    "transpose": lambda x, y: x.t().contiguous(),
}
_ON_INTEGERS: dict[str, Callable[..., Any]] = {
    **{
        name: getattr(torch, name)
        for name in [
            "add",
            "sub",
            "mul",
            "maximum",
            "minimum",
            "bitwise_and",
            "bitwise_or",
            "bitwise_xor",
        ]
    },
    "div": lambda x, y: torch.div(x, y.clamp(min=1), rounding_mode="trunc"),
    "div by 7": lambda x, y: torch.div(x, 7, rounding_mode="trunc"),
    "remainder": lambda x, y: torch.remainder(x.clamp(min=0), y.clamp(min=3)),
    "shift": lambda x, y: torch.bitwise_left_shift(x, y.clamp(0, 7)),
    "abs": lambda x, y: x.abs(),
    "to float": lambda x, y: x.to(torch.float32),
    "to byte": lambda x, y: x.to(torch.int8) * y.to(torch.int8),
    "where": lambda x, y: torch.where(x < y, x, -y),
    "transpose": lambda x, y: x.t().contiguous(),
}


def _elementwise(choose: random.Random) -> Program:
    dtype = choose.choice([*_FLOATS, torch.float16, torch.float64, torch.float64, *_INTEGERS])
    functions = _ON_FLOATS if dtype.is_floating_point else _ON_INTEGERS
    names = choose.sample([*functions], 5)
    shape = (_size(choose, 64), _size(choose, 256))
    return _exported(
        ", ".join(names),
        lambda x, y: tuple(functions[name](x, y) for name in names),
        [_tensor(dtype, *shape), _tensor(dtype, *shape)],
        choose,
    )


_KINDS = (
    *(_matmul, _convolution, _attention, _reduction, _elementwise),
    *(_matmul, _scatter, _sort, _reduction, _elementwise),
)
