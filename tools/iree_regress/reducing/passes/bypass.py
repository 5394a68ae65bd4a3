"""Taking an op out, at any depth: its users get one of its operands instead."""

from collections.abc import Collection, Iterator
from functools import partial

from iree_regress.mlir.ir import Op, Value, substitute, swap, working_ops
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.functions import is_function, values_used
from iree_regress.reducing.passes.attempts import Attempt, chunks
from iree_regress.reducing.undefined import is_empty

_CHOICES = 3


def bypass_ops(candidate: Candidate) -> Iterator[Attempt]:
    module = candidate.module
    options = _stand_ins(module)

    def bypassed(ids: Collection[int], choice: int) -> Candidate:
        chosen = {
            old: new[min(choice, len(new) - 1)] for i in ids for old, new in options[i].items()
        }
        return candidate.edited(substitute(swap(module, dict.fromkeys(ids, ())), chosen))

    for ids in chunks(list(options)):
        yield Attempt(ids, partial(bypassed, ids, 0))
    for id, by_result in options.items():
        for choice in range(1, min(_CHOICES, max(map(len, by_result.values()), default=0))):
            yield Attempt((id, choice), partial(bypassed, [id], choice))


def _stand_ins(module: Op) -> dict[int, dict[int, list[Value]]]:
    """For each op that can go: what could take the place of each result that is used."""
    used = values_used(module)
    empty = {value for op in module.walk() if is_empty(op) for value in op.results}
    found = {}
    for parent in module.walk():
        for block in parent.blocks if parent.name != "builtin.module" else ():
            # In a function's own block, a cut does better than an unrelated argument.
            others = () if is_function(parent) else block.arguments
            for op in working_ops(parent, block):
                near = [v for v in dict.fromkeys([*op.operands, *others]) if v not in empty]
                by_result = {
                    result.id: [value for value in near if value.type == result.type]
                    for result in op.results
                    if result.id in used
                }
                if all(by_result.values()) and not op.symbol:
                    found[op.id] = by_result
    return found
