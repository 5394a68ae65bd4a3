"""The first step for a reference with calls(): which of them the bug needs."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from iree_regress.reducing.bug import Bug
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.evaluator import Evaluator
from iree_regress.reducing.passes.attempts import chunks
from iree_regress.reference.installed_torch import torch_version
from iree_regress.reference.torch_child import outputs_of
from iree_regress.reference.values import CallValues, Values
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice
from iree_regress.toolchain.toolchain import Toolchain

_KEEPS_STATE = re.compile(r"\bis_mutable\b|global[._]store")


def fewest_calls(
    bug: Bug, whole: Candidate, values: Values, evaluator: Evaluator, against: Toolchain | None
) -> Values:
    """The failing call is the last of them."""
    last, printed = bug.failure.call or 0, evaluator.printed(whole)

    def shows(fewer: Values) -> bool:
        assert printed
        result = evaluator.result(printed, bug.plan.toolchain, fewer)
        failures = tuple(each for each in result.failures if each.call == len(fewer.calls) - 1)
        return bool(bug.shown_by(replace(result, failures=failures))) and (
            not against or bug.is_absent_from(evaluator.result(printed, against, fewer))
        )

    best = Values(values.calls[: last + 1], torch=values.torch)
    # With no state in globals, the earlier calls only fill the arguments, whose values are known.
    alone = replace(best, calls=best.calls[-1:])
    if printed and last and not _KEEPS_STATE.search(whole.generic_text) and shows(alone):
        best = alone
    elif printed and last and torch_version():
        best = _without_needless_calls(bug, best, shows)
    notice(f"calls left: {len(best.calls)} of {len(values.calls)}")
    return best


def as_the_only_call(call: CallValues) -> CallValues:
    return replace(call, entry="", shared=())


def _without_needless_calls(bug: Bug, first: Values, shows: Callable[[Values], bool]) -> Values:
    best, kept = first, list(range(len(first.calls)))
    while kept[1:]:
        subsets = [[n for n in kept if n not in dropped] for dropped in chunks(kept[:-1])]
        if not (found := next((p for p in _recomputed(bug, first, subsets) if shows(p[1])), None)):
            break
        kept, best = found
    return best


def _recomputed(
    bug: Bug, first: Values, subsets: Sequence[list[int]]
) -> Iterator[tuple[list[int], Values]]:
    """Without an earlier call, the later ones should give other values."""
    reference = bug.plan.recipe.reference
    assert reference
    work = "iree_regress.reference.worker:save_subsets"
    with outputs_of(work, {reference: [json.dumps(subsets)]}) as outputs:
        if isinstance(output := outputs[reference], Fault):
            raise output
        for number, kept in enumerate(subsets):
            if (file := output.with_suffix(f".{number}")).exists():
                values = Values.read(file)
                calls = map(_with_settings_of, values.calls, (first.calls[n] for n in kept))
                yield kept, replace(values, calls=tuple(calls))


def _with_settings_of(call: CallValues, original: CallValues) -> CallValues:
    return replace(
        call,
        tolerance=original.tolerance,
        tolerances={s: pair for s, pair in original.tolerances.items() if s in call.computed},
        check_arguments=original.check_arguments,
    )
