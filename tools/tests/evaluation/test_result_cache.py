import pytest

from iree_regress.toolchain.toolchain import Toolchain
from support import DOUBLE, IDENTITY, reference, result_of


def test_an_edited_reference_is_served_from_neither_the_cache_nor_golden(project):
    path = project.add("a", DOUBLE, reference("return x + x"))
    assert (
        project.cli("history", path, "--iree", "installed", "--target", "cpu", "--record").code == 0
    )
    assert (result_of(path).outcome, result_of(path).cached) == ("pass", True)
    project.write("repros/a.py", reference("return x * x"))
    result = result_of(path)
    assert (result.outcome, result.cached) == ("wrong", False)


@pytest.mark.parametrize("name", ["Inputs/word.txt", "word.txt"])
def test_an_edited_input_file_is_not_served_from_the_cache(project, name):
    path = project.add("a", f"// RUN: grep -q yes %S/{name}\n")
    project.write(f"repros/{name}", "yes")
    assert [result_of(path).cached for _ in range(2)] == [False, True]
    project.write(f"repros/{name}", "no")
    assert result_of(path).outcome == "check"


def test_flags_and_filecheck_are_in_the_key(project, monkeypatch):
    path = project.add("a", "// RUN: test -s %vmfb\n" + IDENTITY)
    result_of(path)
    assert not result_of(path, flags=["--iree-opt-level=O3"]).cached
    monkeypatch.setenv("IREE_REGRESS_FILECHECK", "true")
    assert not result_of(path).cached


def test_with_goldens_torch_is_never_imported_and_each_target_compiles_once(project):
    path = project.borrow("gather/embedding_widened_table")
    project.write("poison/torch.py", "raise SystemExit('torch was imported')")
    for name, real in Toolchain.installed().local.paths.items():
        script = f'#!/bin/sh\necho "$*" >> {project.root}/calls\nexec {real} "$@"\n'
        project.write(f"build/tools/{name}", script).chmod(0o755)
    for _ in range(2):
        (project.root / "calls").write_text("")
        ran = project.cli("run", "--iree", "build", env={"PYTHONPATH": "poison"}, with_json=True)
        assert [(r["status"], r["cached"]) for r in ran.results] == [("ok", False)] * 2
        assert ran.results[0]["ran"]
        assert (project.root / "calls").read_text().count(str(path)) == 2
