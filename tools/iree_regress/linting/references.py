"""Whether a reference is worth comparing with."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from iree_regress.linting.corpus import Problem
from iree_regress.reference.compare import disagreement
from iree_regress.reference.exported import check_export_is_current
from iree_regress.reference.installed_torch import torch_version
from iree_regress.reference.oracle import check_tolerance, live_values
from iree_regress.reference.settings import check_spelling
from iree_regress.reference.stored import stored_form, stored_values
from iree_regress.reference.values import Values
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice

# Stored values were made under seed 0, so a reference that leans on the global seed shows.
_OTHER_SEED = 1


def reference_problems(repros: Sequence[Repro], *, use_cache: bool = True) -> Iterator[Problem]:
    numeric = [(repro, repro.references[0]) for repro in repros if repro.references]
    stored = {}
    for repro, path in numeric:
        try:
            stored[repro.path] = stored_values(repro, path)
            check_spelling(path)
            check_export_is_current(repro, path)
        except Fault as fault:
            yield repro.path, str(fault)
    first, second = {}, {}
    if torch_version():
        unstored = [path for repro, path in numeric if not stored.get(repro.path)]
        first = live_values(unstored, use_cache=use_cache)
        second = live_values([path for _, path in numeric], use_cache=use_cache, seed=_OTHER_SEED)
    elif numeric:
        notice("warning: torch is not installed, so no reference was run again")
    for repro, path in numeric:
        values, again = stored.get(repro.path) or first.get(path), second.get(path)
        if broken := next((v for v in (values, again) if isinstance(v, Fault)), None):
            yield repro.path, str(broken)
        elif isinstance(values, Values):
            try:
                check_tolerance(path, values)
            except Fault as fault:
                yield repro.path, str(fault)
            yield from ((repro.path, text) for text in _value_problems(values, again))
            if not stored.get(repro.path) and _should_be_stored(repro, path, values):
                yield repro.path, "golden/ lacks the values of its reference: record it again"


def _value_problems(values: Values, again: Values | Fault | None) -> Iterator[str]:
    if not values.outputs:
        yield "its reference returns nothing and updates nothing"
    elif is_constant(values):
        yield "every output of its reference is constant, which a broken kernel can match too"
    if isinstance(again, Values) and (problem := disagreement(values, again)):
        yield f"its reference is not reproducible (are its inputs seeded?): {problem}"


def is_constant(values: Values) -> bool:
    """One value throughout, in every call. A single element says little, unless it is zero."""
    by_place = defaultdict(list)
    for call in values.calls:
        for subject, array in call.computed.items():
            by_place[call.entry, subject].append(array.reshape(-1))
    outputs = [np.concatenate(arrays) for arrays in by_place.values()]
    return any(array.size for array in outputs) and all(
        array.tobytes() == array[:1].tobytes() * array.size if array.size > 1 else not array.any()
        for array in outputs
    )


def _should_be_stored(repro: Repro, reference: Path, values: Values) -> bool:
    record = repro.golden(".json")
    return bool(record and record.exists() and stored_form(repro, reference, values))
