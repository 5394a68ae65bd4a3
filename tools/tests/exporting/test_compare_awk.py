"""The script's comparison agrees with the suite's."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from iree_regress.evaluation.comparing import Compared
from iree_regress.failures.failure import Stage
from iree_regress.mlir.dtypes import DTYPES
from iree_regress.reference.compare import mismatch
from iree_regress.reference.tolerance import tolerance_for
from iree_regress.reproducer import call

AWK = Path(call.__file__).with_name("assets") / "compare.awk"


def differing(actual, expected, tolerance, folder):
    for name, array in (("expected", expected), ("actual", actual)):
        bits = array.view(f"i{array.real.itemsize}")
        (folder / name).write_text(" ".join(map(str, bits)) + "\n")
    settings = call.awk_settings(Compared(0, Stage.RESULT, 0, expected, tolerance), expected.dtype)
    argv = ["awk", "-f", AWK, "name=x", *settings, "expected", "actual"]
    done = subprocess.run(argv, cwd=folder, capture_output=True, text=True)
    assert done.returncode == (10 if done.stdout else 0), done.stderr
    return int(done.stdout.splitlines()[-1].split()[1]) if done.stdout else 0


@pytest.mark.parametrize("dtype", [d for d in DTYPES if d.label], ids=lambda d: d.name)
def test_the_same_elements_differ(dtype, tmp_path):
    """Any bits at all, NaNs and subnormals too, beside their neighbours and beside others."""
    random, kind = np.random.default_rng(0), dtype.numpy
    raw = random.integers(0, 2 if kind.kind == "b" else 256, (2, 2000, kind.itemsize), np.uint8)
    raw[1, :1500] = raw[0, :1500]
    raw[1, 500:1500, 0] ^= 1
    expected, actual = (each.reshape(-1).view(kind) for each in raw)
    with np.errstate(all="ignore"):
        tolerance = tolerance_for(expected, None)
        due = mismatch(actual, expected, tolerance).differing
        found = differing(actual, expected, tolerance, tmp_path)
        assert differing(expected, expected, tolerance, tmp_path) == 0
    # Each part of a complex number is counted.
    assert 0.95 * due <= found <= 2 * due if kind.kind == "c" else found == due
