import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iree_regress.repro.conditions import Context, evaluate_list
from iree_regress.repro.corpus import find_repros
from iree_regress.repro.digests import repro_digest
from iree_regress.repro.directives import CHECKS
from iree_regress.repro.patterns import compile_pattern
from iree_regress.repro.recipe import recipe_for
from iree_regress.repro.repro import Repro
from iree_regress.repro.substitutions import substitute_shell
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.versions import Version


def recipe(path, target="rocm:gfx942", version="3.5.0"):
    return recipe_for(Repro.load(path), Context(Target.parse(target), Version.of(version)))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("// BUG: explosion", "not an outcome"),
        ("// BUG: pass", "not an outcome"),
        ("// BUG: error: {{(}}", "bad regular expression"),
        ("// BUG: error: {{open", "not closed"),
        ("// BUG: wrong: result 0", "needs a reference"),
        ("// EXPECT: error", "OUTCOME: PATTERN"),
        ("// FLAGS(rcom): --x", "unknown condition 'rcom'"),
        ("// FLAGS(): --x", "unknown condition"),
        ("// FLAGS(iree<three): --x", "not an IREE version"),
        ("// FLAGS: --x='", "quotation"),
        ("// LIMIT: memory <= 1", "METRIC <= VALUE"),
        ("// LIMIT: spills <= lots", "not an amount"),
        ("// TARGETS: gpu", "not a target family"),
        ("// DEVICES: 0", "from 1"),
        ("// TIMEOUT: soon", "seconds"),
        ("// REFERENCE: missing.py", "no file missing.py"),
        ("// RUN: cat %{ir:flwo}", "cannot be used here"),
        ("// INPUT: cat %vmfb", "cannot be used here"),
        ("// RUN: cat \\", "backslash"),
        ("// RUN:", "missing"),
        ("// REQUIRES: rcom", "unknown condition"),
        ("// CHECK: anything", "no RUN line"),
        ("return // CHECK-NEXT: anything", "no RUN line"),
        ("// Bug: it crashes", "looks like a directive"),
        ("// EXPECT error", "looks like a directive"),
        ("// BUG (rocm): error", "looks like a directive"),
        ("// FLAG: --iree-opt-level=O3", "'// FLAGS: ...'"),
        ("// RUN_FLAGS: --x", "'// RUN-FLAGS: ...'"),
        ("// Targets: cpu", "looks like a directive"),
        ("return // BUG: error", "a line of its own"),
    ],
)
def test_a_malformed_line_is_a_fault_that_names_its_place(project, line, cause):
    path = project.add("a", f"// Prose.\n{line}\n")
    with pytest.raises(Fault, match=rf"a\.mlir:2: .*{re.escape(cause)}"):
        Repro.load(path)


@pytest.mark.parametrize(
    "line",
    [
        "// Input: a 4x4 tensor",
        "// Run it twice.",
        "// NOTE: the bug",
        "// TODO(x): --y",
        'loc("// RUN: rm x")',
    ],
)
def test_prose_is_no_directive(project, line):
    assert Repro.load(project.add("a", line)).directives == ()


@pytest.mark.parametrize(
    ("conditions", "version", "applies"),
    [
        ("rocm, gfx942", "3.5.0", True),
        ("rocm, gfx940", "3.5.0", False),
        ("cpu", "3.5.0", False),
        ("iree<3.3", "20241104.1068", True),
        ("iree<3.3", "3.10.0", False),
        ("iree >= 3.3", "3.3.0rc20250301", True),
        ("iree==20240410.859", "20240410.859", True),
        ("iree>99", "build:/somewhere", True),
    ],
)
def test_conditions(project, conditions, version, applies):
    path = project.add("a", f"// FLAGS({conditions}): --x 'y z'\n")
    assert recipe(path, version=version).flags == (("--x", "y z") if applies else ())


def test_a_conditional_line_overrides_but_two_of_them_clash(project):
    path = project.add("a", "// TIMEOUT(rocm): 2\n// TIMEOUT: 1\n// TIMEOUT(iree<3): 3\n")
    assert recipe(path).timeout == 2
    with pytest.raises(Fault, match="line 1 applies too"):
        recipe(path, version="2.9.0")


@pytest.mark.parametrize("name", ["REQUIRES", "UNSUPPORTED", "XFAIL"])
def test_a_lit_test_may_name_any_feature_but_only_real_versions(tmp_path, name):
    path = tmp_path / "a.mlir"
    path.write_text(f"// RUN: true\n// {name}: asserts || iree>=3.3\n")
    assert Repro.load(path).plain
    path.write_text(f"// RUN: true\n// {name}: asserts || iree>=3j.3\n")
    with pytest.raises(Fault, match=r"a\.mlir:2: .*not an IREE version"):
        Repro.load(path)


def test_ids(project):
    inside = project.add("area/name", "")
    project.add("area/Inputs/helper", "")
    loose = project.write("loose/deep/file.mlir", "")
    assert [(at.id, at.corpus) for at in find_repros([project.root])] == [
        ("area/name", project.root)
    ]
    assert [at.id for at in find_repros([inside, loose])] == ["area/name", "file"]
    assert [at.id for at in find_repros([project.root / "loose"])] == ["deep/file"]


def test_the_digest_sees_all_but_prose(project):
    text = "// Prose.\n// RUN: FileCheck %s --check-prefix=IR < %S/Inputs/x.txt\n// IR: one\ncode // aside\n"
    files = {
        "a.mlir": text,
        "a.py": "x = 1  # why\n",
        "Inputs/x.txt": "one",
        "Inputs/other.txt": "one",
    }

    def digest(name="a.mlir", old="", new=""):
        for file, content in files.items():
            project.write(f"repros/{file}", content.replace(old, new) if file == name else content)
        return repro_digest(Repro.load(project.root / "repros/a.mlir"))

    same = [
        ("a.mlir", "Prose", "Other\n// words"),
        ("a.mlir", "aside", ""),
        ("a.mlir", "\n", "\r\n"),
        ("a.py", "why", ""),
        ("Inputs/other.txt", "one", "two"),
    ]
    other = [
        ("a.mlir", "IR: one", "IR: two"),
        ("a.mlir", "code", "edoc"),
        ("a.mlir", "%s ", "%s -v "),
        ("a.py", "1", "2"),
        ("Inputs/x.txt", "one", "two"),
    ]
    assert {digest(*edit) for edit in same} == {digest()}
    assert len({digest(), *(digest(*edit) for edit in other)}) == len(other) + 1


fragments = st.sampled_from(
    [
        *CHECKS,
        "// ",
        "\n// ",
        ":",
        ": ",
        "(",
        ")",
        "rocm",
        "iree<",
        "3.1",
        "error",
        "{{",
        "}}",
        "\\",
        "'",
        "%{",
        "<=",
        "!",
        "&&",
        ",",
    ]
)


@given(st.lists(fragments | st.text(max_size=3), max_size=12).map("".join))
def test_any_text_loads_or_is_a_fault_with_its_file(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.mlir"
    path.write_bytes(f"// {text}".encode())
    try:
        assert recipe(path).timeout > 0
    except Fault as fault:
        assert str(fault).startswith(f"{path}:")


expressions = st.recursive(
    st.sampled_from(["yes", "no"]),
    lambda inner: (
        inner.map("(!{})".format)
        | inner.map("({})".format)
        | st.tuples(inner, st.sampled_from([" && ", " || "]), inner).map("".join)
    ),
)


@given(expressions)
def test_expressions_have_the_usual_precedence(text):
    python = text.replace("!", "not ").replace("&&", "and").replace("||", "or")
    assert evaluate_list(text, "yes".__eq__) == [eval(python, {"yes": True, "no": False})]


@given(st.text(min_size=1).filter(lambda text: "{{" not in text))
def test_a_pattern_without_islands_is_literal(text):
    assert compile_pattern(text).search(f"before {text} after")


def test_result_1_is_not_result_10():
    assert not compile_pattern("result 1").search("result 10: differs")


@given(
    st.text(" '\"$`\\;()*a%", min_size=1, max_size=6),
    st.sampled_from(["%s", '"%s"', "'%s'", '"$(printf %%s %s)"']),
)
def test_any_path_reaches_the_shell_as_text(path, form):
    command = substitute_shell(f"printf %%s {form}", lambda name: [path])
    assert subprocess.run(["bash", "-c", command], capture_output=True, text=True).stdout == path
