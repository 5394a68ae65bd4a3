import numpy as np
import pytest

from iree_regress.linting.references import is_constant
from iree_regress.reference.values import CallValues, Values
from support import DOUBLE, LAST_WITH_GFX940, reference, result_of

RECORD = ("history", "repros", "--iree", "installed", "--target", "cpu", "--record")
ISSUE = "// ISSUE: https://example.com/1\n"


def problems(project, *options):
    ran = project.cli("lint", *options, with_json=True)
    assert ran.code == bool(ran.json["problems"])
    return ran.json["problems"]


def test_records_guards_twins_and_orphans(project):
    project.add("open", f"{ISSUE}// BUG: check: boom\n// RUN: echo boom; false\n")
    project.add("guard", f"{ISSUE}// RUN: true\n")
    project.cli(*RECORD)
    assert problems(project) == []
    project.add("lonely", "// ISSUE: https://example.com/2\n// RUN: test 1\n")
    project.add("misdescribed", f"{ISSUE}// BUG: check: bang\n// RUN: false\n")
    project.add("twin", f"// Other words.\n{ISSUE}// RUN: true\n")
    project.cli(*RECORD)
    project.add("new", "// RUN: test 2\n")
    project.add("unread", "// RUN: test 3\n// CHECK: unread\n")
    project.add("typo", "// Bug: error\n")
    project.write("golden/gone.json", "{}")
    project.write("suites/bad.toml", "target = ['cpu']")
    found = problems(project)
    wanted = [
        "typo.mlir:1:",
        "unread.mlir:2: a CHECK line, but no RUN line calls FileCheck",
        "gone.json: it is orphaned",
        "lonely.mlir: it never reproduced",
        "line 2 matches on no recorded",
        "new.mlir: it has no record",
        "same program as guard",
        "unknown field `target`",
    ]
    assert len(found) == len(wanted), found
    assert all(text in line for text, line in zip(wanted, found, strict=True)), found


def test_an_edit_outdates_a_change_until_both_its_sides_are_recorded_again(project):
    path = project.add("a", "// RUN: echo one; false\n")
    project.cli(*RECORD, "--iree", LAST_WITH_GFX940)
    path.write_text("// New prose.\n" + path.read_text())
    assert problems(project) == []
    path.write_text("// RUN: echo two\n")
    assert "edited after it was recorded" in problems(project)[0]
    project.cli(*RECORD)
    (problem,) = problems(project)
    assert project.cli(*problem.partition("iree-regress ")[2].split()).code == 0
    assert problems(project) == []


@pytest.fixture
def weak_checks(project):
    check = "// RUN: FileCheck %s --input-file=%{ir:flow}\n"
    project.add(
        "sound",
        f"{check}// CHECK: arith.addf %[[X:.+]], %[[X]]\n{DOUBLE}",
        reference("return x + x"),
    )
    project.add("anything", f"{check}// CHECK: util.func\n{DOUBLE}")
    project.add("forbids", f"{check}// CHECK-NOT: math.erf\n{DOUBLE}")
    project.add(
        "vacuous",
        f"{check}// CHECK: {{{{.*}}}}\n{DOUBLE}",
        reference("return x + x") + "TOLERANCE = (0, 5)\n",
    )
    project.add("constant", DOUBLE, reference("return x + x", "torch.ones(4)"))
    project.add("unseeded", DOUBLE, reference("return x + x", "torch.randn(4)"))
    project.write("repros/misnamed.py", reference("return x"))
    return project


def test_weak_references_and_checks(weak_checks):
    found = [
        p
        for p in problems(weak_checks, "--mutate")
        if "no record" not in p and "same program" not in p
    ]
    wanted = [
        "anything.mlir: its CHECK lines also accept the IR of unrelated repros",
        "constant.mlir: every output",
        "forbids.mlir: its CHECK lines also accept",
        "misnamed.py: no repro uses",
        "unseeded.mlir: its reference is not reproducible",
        "vacuous.mlir: RUN 1 still passes",
        "vacuous.mlir: its CHECK lines also accept",
        "vacuous.mlir: result 0 still matches with",
    ]
    on_gpu = [line for line in found if "vacuous.mlir: result 0 still matches on" in line]
    assert len(on_gpu) == bool(result_of(weak_checks.root / "repros/vacuous.mlir", "rocm").ran_on)
    found = [line for line in found if line not in on_gpu]
    assert len(found) == len(wanted), found
    assert all(text in line for text, line in zip(wanted, found, strict=True)), found


def test_a_record_notes_a_mutation_until_the_repro_is_edited(project):
    def filecheck():
        return project.cli("list", with_json=True).json["repros"][0]["filecheck"]

    lines = (
        "// RUN: FileCheck %s --input-file=%{ir:flow}\n// CHECK: tensor<4xf32>\n// CHECK: addf\n"
    )
    path = project.add("a", f"// TARGETS: cpu\n{lines}{DOUBLE}")
    project.cli(*RECORD)
    assert filecheck() == "none"
    assert problems(project, "--mutate", "--record") == []
    project.cli(*RECORD)
    assert filecheck() == "mutated"
    path.write_text(path.read_text().replace("CHECK: addf", "CHECK: return"))
    assert filecheck() == "none"
    project.cli(*RECORD)
    assert filecheck() == "none"


@pytest.mark.parametrize(("fillings", "constant"), [((1, 1), True), ((1, 2), False)])
def test_an_output_that_differs_between_calls_is_not_constant(fillings, constant):
    calls = (CallValues((), (np.full(4, each),), {}, entry="main") for each in fillings)
    assert is_constant(Values(tuple(calls))) is constant
