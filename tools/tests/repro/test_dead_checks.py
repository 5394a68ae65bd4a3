"""A line that can never take effect is an error, and what lit reads is read as lit does."""

import re

import pytest
from lit.TestRunner import _parseKeywords

from iree_regress.repro.corpus import find_repros, load_all
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault

CHECK = "RUN: FileCheck %s --input-file=%{ir:flow}"


def load(project, lines):
    return Repro.load(project.add("a", "".join(f"// {line}\n" for line in lines)))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["RUN(cpu, rocm): true"], "cannot hold on any"),
        (["RUN(cpu, gfx942): true"], "cannot hold on any"),
        (["FLAGS(gfx90a, gfx942): --x"], "cannot hold on any"),
        (["RUN(iree<3.3, iree>=3.3): true"], "cannot hold on any"),
        (["RUN(iree>3.3, iree<3.3.1): true"], "cannot hold on any"),
        (["RUN(iree==20240410): true"], "cannot hold on any"),
        (["RUN(gfx940, iree>=3.3): true"], "cannot hold on any"),
        (["RUN(gfx950, iree<3.5): true"], "cannot hold on any"),
        (["RUN(x86_64, aarch64): true"], "cannot hold on any"),
        (["XFAIL: cpu && !cpu"], "cannot hold on any"),
        (["TARGETS: cpu", "LIMIT(rocm): spills <= 0"], "by TARGETS on line 1"),
        (["REQUIRES: iree>=3.5", "RUN(iree<3.3): true"], "by REQUIRES on line 1"),
        (["UNSUPPORTED: rocm || torch", "RUN(torch): true"], "by UNSUPPORTED on line 1"),
        (["FLAGS: --iree-hip-target=gfx90a", "RUN(gfx942): true"], "by FLAGS on line 1"),
        (["TARGETS: cpu", "REQUIRES: rocm"], "the file cannot run"),
        (["REQUIRES: cpu, rocm"], "the file cannot run"),
        (["RUN: true", "BUG(rocm): check"], "has no target"),
        ([f"{CHECK} --check-prefix=IR", "IR: a", "CHECK: b"], "FileCheck ignores CHECK"),
        (["RUN: FileCheck %s -check-prefix IR", "CHECK-NOT: b"], "FileCheck ignores CHECK-NOT"),
        ([CHECK, "CHECK: a", "FLOW-NEXT: b"], "FileCheck ignores FLOW-NEXT"),
        (["RUN: FileCheck %S/b.checks < %s", "CHECK: a"], "FileCheck ignores CHECK"),
        ([CHECK, "CHECK: a", "BUG: check: CHECK-NOT: b"], "takes this BUG line for a CHECK-NOT"),
        (["RUN: true", "CHECK: a"], "no RUN line calls FileCheck"),
        (["RUN: true", "END.", CHECK, "CHECK: a"], "no RUN line calls FileCheck"),
    ],
    ids=str,
)
def test_the_last_line_never_takes_effect(project, lines, cause):
    with pytest.raises(Fault, match=rf"a\.mlir:{len(lines)}: .*{re.escape(cause)}"):
        load(project, lines)


@pytest.mark.parametrize(
    "lines",
    [
        ["RUN(rocm, gfx940, iree>3.1, iree<3.3): true", "RUN(iree>99): true"],
        ["RUN(iree==20240410.859): true", "RUN(iree<20231004): true"],
        ["TARGETS(iree<3.3): cpu", "RUN(rocm): true"],
        ["TARGETS: cpu", "FLAGS(rocm): --x", "UNSUPPORTED: cuda"],
        ["UNSUPPORTED: *", "RUN(rocm): true"],
        ["RUN: true", "REQUIRES: asserts && !asserts"],
        [f"{CHECK} --check-prefix=IR && FileCheck %s < %vmfb", "IR: a", "CHECK: b", "NOTE: c"],
        [f"{CHECK} --check-prefix=CHECK-A", "CHECK-A-NOT: a", "COM: CHECK: b"],
        ["RUN: p=IR; FileCheck %s --check-prefix=$p", "IR-NOT: a"],
    ],
    ids=str,
)
def test_lines_that_can_take_effect(project, lines):
    assert load(project, lines).directives


def test_a_lit_suite_keeps_its_dead_checks(project):
    project.write("tree/lit.cfg.py", "")
    assert Repro.load(project.write("tree/a.mlir", "// RUN: true\n// CHECK: a\n")).plain


@pytest.mark.parametrize(
    "lines",
    [
        ["RUN: a", "END.", "RUN: b", "XFAIL: (("],
        ["RUN: a END.", "END. is not yet", "RUN: b"],
        ["RUN: a %(line) \\", "RUN: %(line+2) %(line - 1) %(lines)"],
        ["RUN: a\\", "RUN: b\\", "RUN:c 'd \\  ", "XFAIL: *", "RUN:   e'"],
    ],
    ids=str,
)
def test_run_lines_are_lits(project, lines):
    repro = load(project, lines)
    commands = [
        line.command.partition(") ")[2].strip() for line in _parseKeywords(repro.path)["RUN:"]
    ]
    words = re.compile(r"'[^']*'|\S+").findall
    assert [words(line.value) for line in repro.named("RUN")] == list(map(words, commands))


def test_prose_does_not_end_the_directives_by_chance(project):
    with pytest.raises(Fault, match=r"a\.mlir:1: lit takes 'BACKEND\.' for END\."):
        load(project, ["It fails in the BACKEND.", "RUN: false"])


def test_no_two_files_share_an_id(project):
    names = ["x/a.mlir", "y/a.mlir", "one/repros/b.mlir", "two/repros/b.mlir"]
    repros, faults = load_all(find_repros([project.write(name, "// RUN: true") for name in names]))
    assert [repro.id for repro in repros] == ["x/a", "y/a", "b"]
    assert re.search("two/repros/b.mlir: .*one/repros/b.mlir has the ID b", str(faults["b"]))
