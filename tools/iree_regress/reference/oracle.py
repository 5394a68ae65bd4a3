"""Where expected values come from: golden/ if it fits the reference, else live torch."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from iree_regress.reference.compare import disagreement, zeros_would_pass
from iree_regress.reference.exported import check_export_is_current, export_settings, model_changed
from iree_regress.reference.installed_torch import torch_version
from iree_regress.reference.settings import check_spelling
from iree_regress.reference.stored import may_be_stale, stored_values
from iree_regress.reference.torch_child import outputs_of
from iree_regress.reference.values import Values
from iree_regress.repro.digests import reference_digest, with_named_files
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of, file_digest, write_atomically
from iree_regress.system.formats import from_json, to_json
from iree_regress.system.reads import Reads
from iree_regress.system.settings import cache_folder

_SECONDS_PER_REFERENCE = 600
_LARGEST_CACHED = 64 << 20


def expected_values(repro: Repro, reference: Path, *, use_cache: bool = True) -> Values:
    check_spelling(reference)
    check_export_is_current(repro, reference)
    looked_at = Reads.of_paths(
        [*filter(None, [repro.golden(".npz")]), *with_named_files([reference])]
    )
    values = stored_values(repro, reference)
    if not values or (torch_version() and may_be_stale(values, reference)):
        live = live_values([reference], use_cache=use_cache)[reference]
        if isinstance(live, Fault):
            raise live
        _check_model_without_digests(repro, reference, live)
        agrees = values and not disagreement(values, live)
        values = replace(values, reads=live.reads) if values and agrees else live
        looked_at |= Reads.of_variable("PYTHONPATH")
    check_tolerance(reference, values)
    return replace(values, reads=looked_at | values.reads)


def _check_model_without_digests(repro: Repro, reference: Path, live: Values) -> None:
    """Only its stored values can tell that such a model was edited."""
    golden = repro.golden(".npz")
    if export_settings(reference).get("EXPORTED_FROM") == {} and golden and golden.is_file():
        stored = Values.read(golden)
        if stored.reference != live.reference and disagreement(stored, live):
            raise model_changed(reference, "the model changed: its values are not as they were")


def check_tolerance(reference: Path, values: Values) -> None:
    for prefix, call in values.labelled():
        if subject := zeros_would_pass(call):
            raise Fault(
                f"{reference}: TOLERANCE is so wide that zeros would pass for {prefix}{subject}: "
                f'narrow it, or give it by subject, as in {{"{prefix}{subject}": (rtol, atol)}}'
            )


def live_values(
    references: Sequence[Path], *, use_cache: bool = True, seed: int = 0
) -> dict[Path, Values | Fault]:
    """Run references in one import of torch. `seed` is torch's global seed before each."""
    use_cache = use_cache and bool(torch_version())
    digests = {reference: reference_digest(reference) for reference in references}
    setting = (seed, sys.executable, os.environ.get("PYTHONPATH"), _worker_digest())
    keys = {r: digest_of(r.absolute(), digest, setting) for r, digest in digests.items()}
    found: dict[Path, Values | Fault] = {
        r: values for r, key in keys.items() if use_cache and (values := _recall(key))
    }
    missing = {r: digest for r, digest in digests.items() if r not in found}
    for reference, answer in _run_torch(missing, seed).items():
        found[reference] = answer
        if isinstance(answer, Values):
            _remember(keys[reference], answer)
    return found


@cache
def _worker_digest() -> list[str]:
    return [file_digest(path) for path in sorted(Path(__file__).parent.glob("*.py"))]


def _recall(key: str) -> Values | None:
    with suppress(OSError, Fault, ValueError):
        reads = from_json(_cached(key, ".json").read_bytes(), Reads)
        if reads.are_current():
            return replace(Values.read(_cached(digest_of(key, reads), ".npz")), reads=reads)
    return None


def _remember(key: str, values: Values) -> None:
    """The values are named by what was read, so that a list never vouches for another run's."""
    with suppress(OSError):
        _cached(key, ".json").unlink(missing_ok=True)
        small = sum(array.nbytes for array in values.buffers.values()) < _LARGEST_CACHED
        if small and values.reads.are_current():
            write_atomically(_cached(digest_of(key, values.reads), ".npz"), values.to_bytes())
            write_atomically(_cached(key, ".json"), to_json(values.reads))


def _cached(key: str, suffix: str) -> Path:
    return cache_folder() / "values" / f"{key}{suffix}"


def _run_torch(digests: dict[Path, str], seed: int) -> dict[Path, Values | Fault]:
    if not digests:
        return {}
    work = "iree_regress.reference.worker:save_values"
    jobs = {reference: [digest] for reference, digest in digests.items()}
    with outputs_of(work, jobs, seed=seed, seconds_each=_SECONDS_PER_REFERENCE) as outputs:
        return {r: out if isinstance(out, Fault) else _collect(out) for r, out in outputs.items()}


def _collect(output: Path) -> Values:
    return replace(Values.read(output), reads=Reads.from_log(output.with_suffix(".reads")))
