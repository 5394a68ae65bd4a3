"""The counts that `list` gives, and the catalogue that it writes."""

from iree_regress.records.census import RecordedRepro
from iree_regress.records.record import load_record
from iree_regress.reporting.catalogue import catalogue
from iree_regress.repro.corpus import find_repros, load_all
from support import IDENTITY, ROOT


def test_the_catalogue_in_docs_is_current():
    repros, faults = load_all(find_repros([str(ROOT / "repros")]))
    page = catalogue([RecordedRepro(repro, load_record(repro)) for repro in repros], ROOT / "docs")
    assert not faults
    remedy = "run: iree-regress list --markdown docs/catalogue.md"
    assert page == (ROOT / "docs/catalogue.md").read_text(), remedy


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
    assert fixed.endswith("| wrong on cpu | 20240828.999..3.4.0 |")
    assert other.startswith(r"| [a b](repros/a%20b.mlir) | Has &lt;b&gt;, a \| and \[a link\](x).")
