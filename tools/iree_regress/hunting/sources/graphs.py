"""The source `graphs`: a few random steps in a row, which IREE will try to fuse."""

import math
import random
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import torch
import torch.nn.functional as nn

from iree_regress.hunting.prepared import Label
from iree_regress.hunting.sources.case import Case, seeded, title_of
from iree_regress.running.jobs import matches_keyword

# One, primes, a tile, and just short of or past a tile.
_SIZES = (1, 1, 2, 3, 3, 4, 5, 7, 8, 13, 16, 17, 31, 32, 33, 64, 65, 127, 129)
_DTYPES = (*[torch.float32] * 5, torch.float16, torch.bfloat16, torch.int32, torch.int64)
_MOST_ELEMENTS = 20_000
_SHARE_DYNAMIC = 0.3
_TRIES = 40

Operation = Callable[..., Any]
Step = tuple[Any, ...]
"""An operation on the latest value, and its other operands."""


class _Graph:
    """It is run as it grows, so each step can look at real shapes, and torch judges each."""

    def __init__(self, choose: random.Random) -> None:
        self.choose = choose
        shape = [_MOST_ELEMENTS]
        while math.prod(shape) > _MOST_ELEMENTS // 4:
            shape = [self.size() for _ in range(choose.choice((1, 2, 2, 3, 3, 4)))]
        self.latest = _tensor(choose.choice(_DTYPES), *shape)
        self.values = [self.latest]
        self.arguments = {0: self.latest.clone()}
        """By position among the values, as they are before any update."""
        self.steps: list[tuple[Operation, list[int], int]] = []
        self.names: list[str] = []

    def size(self) -> int:
        return self.choose.choice(_SIZES)

    def axis(self) -> int:
        return self.choose.randrange(self.latest.dim())

    def new(self, *shape: int) -> Any:
        if math.prod(shape) > _MOST_ELEMENTS:
            raise ValueError("too large")
        return _tensor(self.latest.dtype, *shape)

    def resized(self, axis: int, size: int) -> Any:
        return self.new(*(size if n == axis else each for n, each in enumerate(self.latest.shape)))

    def broadcastable(self) -> list[int]:
        shape = [size if self.choose.random() < 0.6 else 1 for size in self.latest.shape]
        return shape[self.choose.randint(0, len(shape)) // 2 :]

    def grow(self, name: str) -> None:
        with suppress(RuntimeError, ValueError, IndexError):  # The step does not fit this value.
            operation, *others = STEPS[name](self, self.latest)
            operands = [self.latest, *others]
            before = [each.clone() for each in operands]
            if 0 < (result := operation(*operands)).numel() <= _MOST_ELEMENTS:
                places = [self._place(*each) for each in zip(operands, before, strict=True)]
                self.steps.append((operation, places, len(self.values)))
                self.latest = result.view_as(result)  # Another object, also after an update.
                self.values.append(self.latest)
                self.names.append(name)

    def _place(self, operand: Any, before: Any) -> int:
        if not any(operand is value for value in self.values):
            self.arguments[len(self.values)] = before
            self.values.append(operand)
        return next(n for n, value in enumerate(self.values) if operand is value)


class Graphs:
    exports_jointly = False

    def __init__(self, seed: int, keyword: str) -> None:
        self.seed = seed
        self.cores = [name for name in STEPS if matches_keyword(keyword, name)]
        random.Random(seed).shuffle(self.cores)

    def __bool__(self) -> bool:
        return bool(self.cores)

    def case(self, number: int) -> Case:
        turn, position = divmod(number, len(self.cores))
        core = self.cores[position]
        choose = seeded(self.seed, core, turn)
        for _ in range(_TRIES):
            graph = _Graph(choose)
            before, after = (choose.choices([*STEPS], k=choose.randint(1, 3)) for _ in range(2))
            for name in (*before, core, *after):
                graph.grow(name)
            if core in graph.names:
                break
        earlier = [place for *_, place in graph.steps[:-1] if choose.random() < 0.15]
        returned = [*earlier, len(graph.values) - 1]

        def function(*tensors: Any) -> tuple[Any, ...]:
            values = dict(zip(graph.arguments, tensors, strict=True))
            for operation, operands, place in graph.steps:
                values[place] = operation(*map(values.get, operands))
            return tuple(values[place] for place in returned)

        arguments, dynamic = tuple(graph.arguments.values()), choose.random() < _SHARE_DYNAMIC
        title = title_of(", ".join(graph.names), arguments[:1], dynamic)
        return Case(Label("graphs", number, core, title), function, arguments, dynamic)


def _tensor(dtype: Any, *shape: int) -> Any:
    values = torch.randn(shape) if dtype.is_floating_point else torch.randint(-9, 10, shape)
    return values.to(dtype)


def _unary(graph: _Graph, x: Any) -> Step:
    of_floats = (torch.tanh, torch.sigmoid, nn.gelu) if x.is_floating_point() else ()
    return (graph.choose.choice((torch.abs, torch.neg, torch.relu, *of_floats)),)


def _binary(graph: _Graph, x: Any) -> Step:
    operation = graph.choose.choice((torch.add, torch.sub, torch.mul, torch.maximum))
    if graph.choose.random() < 0.5:
        return operation, graph.new(*graph.broadcastable())
    earlier = [each for each in graph.values if each.dtype is x.dtype]
    return operation, graph.choose.choice(earlier)


def _where(graph: _Graph, x: Any) -> Step:
    mask = torch.rand(graph.broadcastable()) < 0.5
    return torch.Tensor.where, mask, graph.new(*graph.broadcastable())


def _cast(graph: _Graph, x: Any) -> Step:
    dtype = graph.choose.choice([d for d in _DTYPES if d.is_floating_point and d is not x.dtype])
    return (lambda x: x.to(dtype),)


def _permute(graph: _Graph, x: Any) -> Step:
    order = graph.choose.sample(range(x.dim()), x.dim())
    return (lambda x: x.permute(order),)


def _reshape(graph: _Graph, x: Any) -> Step:
    axis = graph.axis()
    if factors := [n for n in range(2, x.shape[axis]) if x.shape[axis] % n == 0]:
        factor = graph.choose.choice(factors)
        return (lambda x: x.unflatten(axis, (-1, factor)),)
    return (lambda x: x.flatten(axis, axis + 1),)


def _slice(graph: _Graph, x: Any) -> Step:
    window = _window(graph, x)
    return (lambda x: x[window],)


def _window(graph: _Graph, x: Any) -> tuple[slice, ...]:
    start = graph.choose.randrange(x.shape[axis := graph.axis()])
    stop = graph.choose.choice((None, graph.choose.randint(start + 1, x.shape[axis])))
    return (*[slice(None)] * axis, slice(start, stop, graph.choose.choice((1, 1, 2, 3))))


def _select(graph: _Graph, x: Any) -> Step:
    index = graph.choose.randrange(-x.shape[axis := graph.axis()], x.shape[axis])
    return (lambda x: x.select(axis, index),)


def _expand(graph: _Graph, x: Any) -> Step:
    axis, sizes = graph.choose.randint(0, x.dim()), [-1] * x.dim()
    sizes.insert(axis, graph.size())
    return (lambda x: x.unsqueeze(axis).expand(sizes),)


def _cat(graph: _Graph, x: Any) -> Step:
    other = graph.choose.choice((x, graph.resized(axis := graph.axis(), graph.size())))
    order = graph.choose.choice((1, -1))
    return lambda *parts: torch.cat(parts[::order], axis), other


def _pad(graph: _Graph, x: Any) -> Step:
    amounts = graph.choose.choices(range(4), k=2 * (graph.axis() + 1))
    value = graph.choose.randint(0, 1)
    return (lambda x: nn.pad(x, amounts, value=value),)


def _along(operation: Operation) -> Callable[[_Graph, Any], Step]:
    def step(graph: _Graph, x: Any) -> Step:
        axis = graph.axis()
        return (lambda x: operation(x, axis),)

    return step


def _reduction(operation: Operation) -> Callable[[_Graph, Any], Step]:
    def step(graph: _Graph, x: Any) -> Step:
        axes, keep = sorted({graph.axis(), graph.axis()}), graph.choose.random() < 0.5
        return (lambda x: operation(x, axes, keepdim=keep),)

    return step


def _argmax(graph: _Graph, x: Any) -> Step:
    # Of two floats that are nearly equal, either may come out as the larger.
    if x.is_floating_point() and not {*graph.names} <= _EXACT:
        raise ValueError("its operand is rounded")
    return _along(torch.argmax)(graph, x)


def _matmul(graph: _Graph, x: Any) -> Step:
    batch = x.shape[:-2] if graph.choose.random() < 0.5 else ()
    if graph.choose.random() < 0.5:
        return lambda x, w: x @ w.mT, graph.new(*batch, graph.size(), x.shape[-1])
    return torch.matmul, graph.new(*batch, x.shape[-1], graph.size())


def _conv(graph: _Graph, x: Any) -> Step:
    if x.dim() not in (3, 4) or not x.is_floating_point():
        raise ValueError("it is no image")
    choose, convolve = graph.choose, (nn.conv1d, nn.conv2d)[x.dim() - 3]
    groups = choose.choice((1, 1, x.shape[1]))
    taps = choose.choices((1, 2, 3), k=x.dim() - 2)
    weight = graph.new(groups if groups > 1 else graph.size(), x.shape[1] // groups, *taps)
    stride, padding, dilation = choose.randint(1, 2), choose.randint(0, 1), choose.randint(1, 2)
    return lambda x, w: convolve(x, w, None, stride, padding, dilation, groups), weight


def _pool(graph: _Graph, x: Any) -> Step:
    if x.dim() != 4 or not x.is_floating_point():
        raise ValueError("it is no image")
    pool = graph.choose.choice((nn.max_pool2d, nn.avg_pool2d))
    window = graph.choose.randint(2, 3), graph.choose.randint(1, 2), graph.choose.randint(0, 1)
    return (lambda x: pool(x, *window),)


def _attention(graph: _Graph, x: Any) -> Step:
    if x.dim() not in (3, 4):
        raise ValueError("it has no heads")
    keys = graph.resized(x.dim() - 2, graph.size())
    causal = graph.choose.random() < 0.3
    attend = nn.scaled_dot_product_attention
    return lambda q, k, v: attend(q, k, v, is_causal=causal), keys, graph.new(*keys.shape)


def _index_select(graph: _Graph, x: Any) -> Step:
    indices = torch.randint(x.shape[axis := graph.axis()], (graph.size(),))
    return lambda x, indices: x.index_select(axis, indices), indices


def _gather(graph: _Graph, x: Any) -> Step:
    shape = graph.resized(axis := graph.axis(), graph.size()).shape
    return lambda x, indices: x.gather(axis, indices), torch.randint(x.shape[axis], shape)


def _scatter_add(graph: _Graph, x: Any) -> Step:
    into = graph.resized(axis := graph.axis(), graph.size())
    indices = torch.randint(into.shape[axis], x.shape)
    return lambda x, into, indices: into.scatter_add(axis, indices, x), into, indices


def _rows_of_a_cache(graph: _Graph, x: Any) -> tuple[int, Any, Any]:
    axis = graph.axis()
    cache = graph.resized(axis, x.shape[axis] + graph.size())
    return axis, cache, torch.randperm(cache.shape[axis])[: x.shape[axis]]


def _index_copy(graph: _Graph, x: Any) -> Step:
    axis, *operands = _rows_of_a_cache(graph, x)
    return lambda x, cache, rows: cache.index_copy(axis, rows, x), *operands


def _index_put_in_place(graph: _Graph, x: Any) -> Step:
    axis, *operands = _rows_of_a_cache(graph, x)

    def operation(x: Any, cache: Any, rows: Any) -> Any:
        cache[(*[slice(None)] * axis, rows)] = x
        return cache + 1

    return operation, *operands


def _slice_in_place(graph: _Graph, x: Any) -> Step:
    window = _window(graph, x)

    def operation(x: Any, cache: Any) -> Any:
        cache[window] = x[window]
        return cache - x

    return operation, graph.new(*x.shape)


def _add_in_place(graph: _Graph, x: Any) -> Step:
    return lambda x, total: total.add_(x) * 2, graph.new(*x.shape)


STEPS: dict[str, Callable[[_Graph, Any], Step]] = {
    "unary": _unary,
    "binary": _binary,
    "where": _where,
    "cast": _cast,
    "permute": _permute,
    "reshape": _reshape,
    "slice": _slice,
    "select": _select,
    "expand": _expand,
    "cat": _cat,
    "pad": _pad,
    "flip": _along(torch.Tensor.flip),
    "sum": _reduction(torch.sum),
    "amax": _reduction(torch.amax),
    "mean": _reduction(torch.mean),
    "argmax": _argmax,
    "cumsum": _along(torch.cumsum),
    "softmax": _along(torch.softmax),
    "layer_norm": lambda graph, x: (lambda x: nn.layer_norm(x, x.shape[-1:]),),
    "matmul": _matmul,
    "conv": _conv,
    "pool": _pool,
    "attention": _attention,
    "index_select": _index_select,
    "gather": _gather,
    "scatter_add": _scatter_add,
    "index_copy": _index_copy,
    "index_put_in_place": _index_put_in_place,
    "slice_in_place": _slice_in_place,
    "add_in_place": _add_in_place,
}
_EXACT = {"where", "permute", "reshape", "slice", "select", "expand", "cat", "pad", "flip", "amax"}
