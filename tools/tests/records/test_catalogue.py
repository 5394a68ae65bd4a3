"""The counts that `list` gives, and the catalogue that it writes."""

import pytest

from support import IDENTITY


def test_a_report_counts_once_and_only_where_it_was_reproduced(project):
    project.borrow("scatter/index_put_rows_1x1_columns_3")
    project.borrow("scatter/index_put_rows_1x3_columns_3")
    project.borrow("shapes/cat_operands_swapped")
    project.borrow("convolution/conv_single_dispatch_bufferize")
    project.borrow("attention/attention_fully_masked_row", golden=False)
    counts = project.cli("list", with_json=True).json["counts"]
    assert counts["proofs"] == {"proven": 4, "unrecorded": 1}
    assert (counts["reports"], counts["wrong"], counts["rocm_only"]) == (3, 1, 1)


def test_open_bugs_stand_first_and_a_summary_stays_text(project):
    project.borrow("shapes/cat_operands_swapped")
    project.borrow("matmul/int8_mm")
    project.add("a b", f"// Has <b>, a | and [a link](x).\n{IDENTITY}")
    assert project.cli("list", "--markdown", "catalogue.md").code == 0
    lines = (project.root / "catalogue.md").read_text().splitlines()
    still_open, fixed, other = (line for line in lines if line.startswith("| ["))
    assert "matmul/int8_mm" in still_open
    assert fixed.endswith("| wrong on cpu, rocm (rocm on the emulator) | 20240828.999..3.4.0 |")
    assert other.startswith(r"| [a b](repros/a%20b.mlir) | Has &lt;b&gt;, a \| and \[a link\](x).")


def test_issues_fixes_and_own_finds_are_counted_apart(project):
    project.borrow("shapes/cat_operands_swapped")
    project.borrow("runtime/host_difference_folded")
    project.borrow("elementwise/bool_scalar_and")
    project.borrow("abi/parameter_names")
    project.borrow("frontend/index_put_through_tosa")
    counts = project.cli("list", with_json=True).json["counts"]
    keys = ("reports", "issues", "fixes", "found_here", "missing_features")
    assert [counts[key] for key in keys] == [2, 1, 1, 1, 1]
    assert counts["proofs"] == {"proven": 3, "open": 1, "guard": 1}


@pytest.mark.parametrize(
    ("repro", "key", "value"),
    [
        ("in_place/matmul_clobbers_input", "proof", "open"),  # It came back.
        ("gather/gather_from_strided_view", "proof", "open"),  # Fixed on cpu only.
        ("matmul/unaligned_rows_miss_mfma", "filecheck", "proven"),
        ("scatter/index_put_rows_1x1_columns_3", "filecheck", "mutated"),  # It did not compile.
    ],
)
def test_a_record_is_taken_for_no_more_than_it_shows(project, repro, key, value):
    project.borrow(repro)
    assert project.cli("list", with_json=True).json["repros"][0][key] == value
