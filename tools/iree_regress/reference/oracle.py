"""Where expected values come from: golden/ if it fits the reference, else live torch."""

import json
import os
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from iree_regress.reference.compare import zeros_would_pass
from iree_regress.reference.installed_torch import torch_version
from iree_regress.reference.settings import check_spelling
from iree_regress.reference.values import Values
from iree_regress.repro.digests import reference_digest
from iree_regress.repro.repro import Repro
from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of, write_atomically
from iree_regress.system.settings import cache_folder

GOLDEN_SIZE_LIMIT = 256_000
_SECONDS_PER_REFERENCE = 600


def stored_values(repro: Repro, reference: Path) -> Values | None:
    """None where golden/ has none, or they are from another text of the reference."""
    golden = repro.golden(".npz")
    if not golden or not golden.is_file():
        return None
    values = Values.read(golden)
    return values if values.reference == reference_digest(reference) else None


def live_values(
    references: Sequence[Path], *, use_cache: bool = True, seed: int = 0
) -> dict[Path, Values | Fault]:
    """Run references in one import of torch. `seed` is torch's global seed before each."""
    if not (version := torch_version()):
        hint = "install it with `pip install torch`"
        return {r: Fault(f"{r} has to be run, which needs torch: {hint}") for r in references}
    digests = {reference: reference_digest(reference) for reference in references}
    memos = {
        reference: cache_folder() / "values" / f"{digest_of(digest, version, seed)}.npz"
        for reference, digest in digests.items()
    }
    found: dict[Path, Values | Fault] = {}
    for reference in references if use_cache else ():
        with suppress(OSError, Fault):
            found[reference] = Values.read(memos[reference])
    missing = {r: digest for r, digest in digests.items() if r not in found}
    for reference, values in _run_torch(missing, seed).items():
        found[reference] = values
        if isinstance(values, Values) and sum(a.nbytes for a in values.arguments) < 64 << 20:
            with suppress(OSError):
                write_atomically(memos[reference], values.to_bytes())
    return found


def expected_values(repro: Repro, reference: Path, *, use_cache: bool = True) -> Values:
    values = stored_values(repro, reference)
    live = values or live_values([reference], use_cache=use_cache)[reference]
    if isinstance(live, Fault):
        raise live
    check_spelling(reference)
    if subject := zeros_would_pass(live):
        raise Fault(
            f"{reference}: TOLERANCE is so wide that zeros would pass for {subject}: "
            f'narrow it, or give it by subject, as in {{"{subject}": (rtol, atol)}}'
        )
    return live


def store_values(repro: Repro, values: Values | None) -> None:
    """Put live values into golden/. Those too large to commit are left to live torch."""
    golden = repro.golden(".npz")
    assert golden
    data = values.to_bytes() if values else b""
    if 0 < len(data) <= GOLDEN_SIZE_LIMIT:
        write_atomically(golden, data)
    else:
        golden.unlink(missing_ok=True)


def _run_torch(digests: dict[Path, str], seed: int) -> dict[Path, Values | Fault]:
    if not digests:
        return {}
    with tempfile.TemporaryDirectory(prefix="iree-regress-") as name:
        folder = Path(name)
        outputs = {reference: folder / f"{n}.npz" for n, reference in enumerate(digests)}
        jobs = [[str(r.absolute()), digest, str(outputs[r])] for r, digest in digests.items()]
        (folder / "jobs.json").write_text(json.dumps(jobs))
        search = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
        finished = process.run(
            [sys.executable, "-m", "iree_regress.reference.worker", "jobs.json", str(seed)],
            cwd=folder,
            env={"PYTHONPATH": os.pathsep.join(filter(None, search))},
            timeout=_SECONDS_PER_REFERENCE * len(jobs),
        )
        return {r: _collect(r, output, finished) for r, output in outputs.items()}


def _collect(reference: Path, output: Path, finished: process.Finished) -> Values | Fault:
    if output.exists():
        return Values.read(output)
    if (complaint := Path(f"{output}.error")).exists():
        return Fault(complaint.read_text())
    how = "ran out of time" if finished.timed_out else "ended without a result"
    return Fault(f"{reference}: the reference {how}\n{finished.last_lines()}".strip())
