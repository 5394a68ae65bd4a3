"""respellings.toml"""

import pytest

from iree_regress.repro.corpus import load_repro
from iree_regress.repro.digests import repro_digest
from iree_regress.system.faults import Fault
from support import DOUBLE, IDENTITY, LAST_WITH_GFX940, result_of

# No release knows this op, so a compile works only where it is respelled.
NEW_SYNTAX = DOUBLE.replace("arith.addf", "arith.plus")


def respell(project, replacement=r"\1.addf", when="iree<3.3", pattern=r"(arith)\.plus", more=""):
    project.write(
        "respellings.toml",
        f"[[respelling]]\nname = 'plus was addf'\nwhen = '{when}'\npattern = '{pattern}'\n"
        f"replacement = '{replacement}'\n{more}",
    )


def test_old_releases_get_the_old_spelling_in_input_run_and_check_lines(project):
    respell(project)
    lines = (
        "// INPUT: cat %s\n// RUN: FileCheck %s --input-file=%{ir:input}\n// CHECK: arith.plus\n"
    )
    path = project.add("a", (lines + NEW_SYNTAX).replace("\n", "\r\n"))
    assert result_of(path, iree=LAST_WITH_GFX940).outcome == "pass"
    assert result_of(path).outcome == "unsupported"


def test_it_is_in_the_cache_key_and_in_the_printed_commands(project):
    path = project.add("a", NEW_SYNTAX)
    respell(project)
    assert result_of(path, iree=LAST_WITH_GFX940).outcome == "pass"
    respell(project, "arith.addi")
    failed = result_of(path, iree=LAST_WITH_GFX940)
    assert (failed.outcome == "pass", failed.cached) == (False, False)
    assert "plus was addf" in failed.commands[0]
    assert "/respelled/a.mlir" in failed.commands[1]


def test_it_outdates_only_the_repros_whose_code_it_changes(project):
    paths = project.add("a", NEW_SYNTAX), project.add("b", f"// Not arith.plus.\n{IDENTITY}")
    before = [repro_digest(load_repro(path)) for path in paths]
    result_of(paths[1])
    respell(project)
    assert [repro_digest(load_repro(path)) in before for path in paths] == [False, True]
    assert result_of(paths[1]).cached


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        ({"when": "rocm"}, "takes versions"),
        ({"when": ""}, "takes versions"),
        ({"pattern": "("}, "bad `pattern`"),
        ({"replacement": r"\2"}, "bad `pattern`"),
        ({"pattern": "(x*)"}, "empty line"),
        ({"more": "wen = 1"}, "unknown field"),
    ],
)
def test_a_mistake_in_the_file(project, mistake, complaint):
    respell(project, **mistake)
    with pytest.raises(Fault, match=rf"respellings\.toml: .*{complaint}"):
        result_of(project.add("a", IDENTITY))


def test_add_records_a_new_repro_as_the_corpus_respells_it(project):
    respell(project, "arith.mulf", pattern=r"arith\.addf")
    project.write("model.mlir", DOUBLE)
    options = ("--guard", "--compile-only", "--iree", "installed", "--target", "cpu")
    assert project.cli("add", "model.mlir", *options).code == 0
    assert project.cli("lint").code == 0
