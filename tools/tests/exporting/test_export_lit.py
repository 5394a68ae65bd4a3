"""`export --as lit`, under lit itself."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.exports import case_of, miss_of_test, run_lit
from iree_regress.evaluation.filecheck import find_filecheck
from iree_regress.exporting.lit import above
from iree_regress.repro.corpus import load_repro
from support import DOUBLE, IDENTITY, ROOT, reference

needs_llvm = pytest.mark.skipif(not find_filecheck().is_llvm, reason="lit needs LLVM's FileCheck")
LARGE = IDENTITY.replace("4x", "4096x")
# A program, its reference, and the reason.
REFUSED = {
    "too_large": (LARGE, reference("return x + 1", "torch.arange(4096.0)"), "8,192 elements"),
    "hidden_by_a_large_value": (
        IDENTITY,
        reference("return x + 1", "torch.tensor([1e6, 1.0, 2.0, 3.0])"),
        "only an absolute threshold",
    ),
    "python": (f"// RUN: %python -c pass\n{IDENTITY}", None, "RUN 1 needs Python"),
}


@pytest.fixture
def suite(tmp_path):
    (folder := tmp_path / "suite").mkdir()
    (folder / "lit.cfg.py").write_text(
        "import lit.formats\n"
        "config.name, config.suffixes = 'IREE', ['.mlir']\n"
        "config.test_format = lit.formats.ShTest()\n"
    )
    return folder


@needs_llvm
@pytest.mark.parametrize(
    "name", ["quantization/quantize_uint8_clamped_to_zero", "elementwise/complex_mixed_precision"]
)
def test_the_test_fails_on_the_bad_release_and_passes_on_the_good(name, suite):
    case = case_of(load_repro(ROOT / "repros" / f"{name}.mlir"))
    assert miss_of_test(case, suite / "test.mlir") == ""
    assert not re.search(
        r"%\{(?!\{)|%compile|%vmfb|// (BUG|TAGS|ISSUE)|RUN\(", (suite / "test.mlir").read_text()
    )


@needs_llvm
def test_a_nan_does_not_pass_for_a_number(project, suite):
    inputs = "torch.tensor([1.0, 0.0, 3.0, 4.0])"
    path = project.add("zero", DOUBLE.replace("addf", "mulf"), reference("return x * x", inputs))
    test = suite / "test.mlir"
    assert project.cli("export", path, "--as=lit", "--target=cpu", "-o", test).code == 0
    assert run_lit(test, "installed")[0] == 0
    text = test.read_text().replace("mulf", "divf").replace("=1 0 9 16", "=1 1 1 1")
    test.write_text(text)
    assert run_lit(test, "installed")[0] == 1
    ran = project.cli("export", path, "--as=lit", "--target=cpu", "-o", test)
    assert (ran.code, test.read_text()) == (2, text)


@pytest.mark.parametrize("name", REFUSED)
def test_a_test_that_could_not_fail_or_run_is_refused(project, name):
    program, torch_code, reason = REFUSED[name]
    path = project.add(name, program, torch_code)
    ran = project.cli("export", path, "--as=lit", "--target=cpu", "-o", "test.mlir")
    assert (ran.code, reason in ran.err) == (2, True), ran.text
    assert not (project.root / "test.mlir").exists()


@given(st.integers(0, 200_000), st.integers(-120, 120) | st.integers(0, 10**7))
def test_the_pattern_of_a_limit_matches_just_the_greater_figures(budget, step):
    figure = max(budget + step, 0)
    assert bool(re.match(above(budget), str(figure))) == (figure > budget)
