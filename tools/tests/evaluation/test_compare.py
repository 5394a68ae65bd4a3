import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from hypothesis.strategies import sampled_from

from iree_regress.mlir.dtypes import dtype_named
from iree_regress.reference.compare import mismatch
from iree_regress.reference.tolerance import tolerance_for
from iree_regress.reference.values import CallValues, Values

inf, nan = float("inf"), float("nan")


@pytest.mark.parametrize(
    ("dtype", "actual", "expected", "agree"),
    [
        ("float32", nan, nan, True),
        ("float32", nan, 1.0, False),
        ("float32", 1.0, nan, False),
        ("float32", inf, inf, True),
        ("float32", -inf, inf, False),
        ("float32", 3e38, inf, False),
        ("float32", 1.00005, 1.0, True),
        ("float64", 1.00005, 1.0, False),
        ("float16", 1.005, 1.0, True),
        ("bfloat16", 1.125, 1.0, False),
        ("float8_e4m3fn", 1.125, 1.0, False),
        ("int64", 2**62 + 1, 2**62, False),
        ("int64", -(2**63), 2**63 - 1, False),
        ("uint64", 2**64 - 1, 2**64 - 2, False),
        ("int8", -128, 127, False),
        ("complex64", 1 + 1j, 1 - 1j, False),
        ("complex64", complex(nan, 1), complex(nan, 2), False),
        ("complex64", complex(inf, 1), complex(inf, 1), True),
    ],
)
def test_one_element(dtype, actual, expected, agree):
    actual, expected = (np.array([value], dtype_named(dtype)) for value in (actual, expected))
    assert (mismatch(actual, expected, tolerance_for(expected, None)) is None) == agree


def test_a_relative_tolerance_does_not_blur_indices():
    index, other = np.array([100]), np.array([101])
    assert mismatch(index, other, tolerance_for(index, (0.05, 0.05)))
    assert not mismatch(index, other, tolerance_for(index, (0, 1)))


@given(
    array=arrays(
        sampled_from(["float16", "float64", "int8", "uint64", "bool", "complex64"]).map(np.dtype),
        array_shapes(min_dims=0, min_side=0, max_side=3),
    )
)
def test_stored_values_come_back_equal(tmp_path_factory, array):
    path = tmp_path_factory.getbasetemp() / "values.npz"
    path.write_bytes(Values((CallValues((array,), (array,), {0: array}),)).to_bytes())
    back = Values.read(path).calls[0]
    for copy in (*back.arguments, *back.results, back.updated[0]):
        assert mismatch(copy, array, (0, 0)) is None
