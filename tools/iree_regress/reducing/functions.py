"""Changing a function's signature, and clearing away what an edit left unused."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from iree_regress.mlir.generic_form import function_type
from iree_regress.mlir.ir import Block, Op, Value, is_scaffolding, qualified_name, rewrite
from iree_regress.mlir.scanner import items
from iree_regress.mlir.tensor_types import TensorType, is_scalar


def is_function(op: Op) -> bool:
    return op.name in ("func.func", "util.func") and len(op.blocks) == 1


def is_private(op: Op) -> bool:
    return op.entries.get("sym_visibility") == '"private"'


def could_cross(value: Value) -> bool:
    """Whether a function can take or return it: a mutable or quantized tensor it cannot."""
    tensor = None if value.type.startswith("!torch.tensor") else TensorType.of(value.type)
    return not tensor.element.startswith("!") if tensor else is_scalar(value.type)


def entry_points(module: Op) -> list[Op]:
    """The one-block functions that nothing calls, so that their signatures are free to change."""
    return [op for op in module.body.ops if is_function(op) and op.symbol not in module.references]


def returned(function: Op) -> tuple[Value, ...]:
    return function.body.ops[-1].operands


def rebuilt(
    function: Op,
    *,
    arguments: Sequence[Value] | None = None,
    ops: Sequence[Op] | None = None,
    results: Sequence[Value] | None = None,
) -> Op:
    """An argument or result that stays keeps its attributes. `ops` is without the return."""
    body = function.body
    arguments = body.arguments if arguments is None else tuple(arguments)
    results = returned(function) if results is None else tuple(results)
    ops = [*(body.ops[:-1] if ops is None else ops), replace(body.ops[-1], operands=results)]
    changed = replace(function, regions=((Block(body.label, arguments, tuple(ops)),),))
    if (arguments, results) == (body.arguments, returned(function)):
        return changed
    sides = {"arg_attrs": (body.arguments, arguments), "res_attrs": (returned(function), results)}
    for name, (old, new) in sides.items():
        if name in function.entries:
            given = dict(zip(old, items(function.entries[name]), strict=False))
            changed = changed.with_entry(name, f"[{', '.join(given.get(v, '{}') for v in new)}]")
    changed = changed.with_entry("tied_operands", None)
    return changed.with_entry("function_type", function_type(arguments, results))


def ops_at_work(module: Op) -> list[Op]:
    """Those that stand directly in a function or an initialiser, and compute something."""
    ops = (op for outer in module.body.ops for block in outer.blocks for op in block.ops)
    return [op for op in ops if not is_scaffolding(qualified_name(op))]


def varying_values(module: Op) -> set[Value]:
    """The functions' arguments, and the values that depend on one."""
    varying: set[Value] = set()
    for function in filter(is_function, module.body.ops):
        varying.update(function.body.arguments)
        for op in function.body.ops:
            if not varying.isdisjoint(op.captured):
                varying.update(op.results)
    return varying


def values_used(root: Op) -> set[int]:
    return {value.id for op in root.walk() for value in op.operands}


def tidied(before: Op, after: Op) -> Op:
    """Without the ops, arguments and symbols that lost their last use between the two.

    What was unused before stays, since it may have an effect or be the bug itself.
    """
    once_used = values_used(before)
    while True:
        smaller = _without_lost_uses(after, once_used, before.references)
        if _weight(smaller) == _weight(after):
            return after
        after = smaller


def _weight(module: Op) -> int:
    return sum(1 + sum(len(block.arguments) for block in op.blocks) for op in module.walk())


def _without_lost_uses(module: Op, once_used: set[int], once_named: frozenset[str]) -> Op:
    uses = Counter(value.id for op in module.walk() for value in op.operands)
    lost_symbols = once_named - module.references
    dead = set()
    # Backwards, so that a whole chain goes in one sweep.
    for op in reversed(list(module.walk())):
        own = [value.id for value in op.results]
        if once_used.intersection(own) and not any(uses[id] for id in own):
            dead.add(op.id)
            uses.subtract(value.id for value in op.operands)
        elif op.symbol in lost_symbols and (is_private(op) or not is_function(op)):
            dead.add(op.id)
    free = {function.id for function in entry_points(module)}

    def cleared(op: Op) -> Op:
        needed = [v for v in op.body.arguments if uses[v.id] or v.id not in once_used]
        return rebuilt(op, arguments=needed)

    return rewrite(
        module, lambda op: [] if op.id in dead else [cleared(op) if op.id in free else op]
    )
