import shlex

import pytest
from stand_ins import BAD, BUILD, GOOD, QUICK_TEST, git, repository

from iree_regress.toolchain.selection import select_toolchain
from support import (
    AFTER_EMBEDDING_BUG,
    BEFORE_EMBEDDING_BUG,
    COMMAND,
    IDENTITY,
    WITH_EMBEDDING_BUG,
    reference,
)


def test_git_bisect_run_finds_the_commit_past_one_that_does_not_build(project, tmp_path):
    repro = project.borrow("gather/embedding_widened_table", golden=False)
    releases = [BEFORE_EMBEDDING_BUG, None, BEFORE_EMBEDDING_BUG, *[WITH_EMBEDDING_BUG] * 2]
    checkout = tmp_path / "iree"
    shas = repository(checkout, releases)
    probe = shlex.join([*COMMAND, "probe", str(repro), "--iree", "build", "--target", "rocm"])
    git(checkout, "bisect", "start", shas[-1], shas[0])
    git(checkout, "checkout", shas[1])
    said = git(checkout, "bisect", "run", "sh", "-c", f"{BUILD} || exit 125; {probe}")
    assert f"{shas[3]} is the first" in said
    assert f"skip {shas[1]}" in git(checkout, "bisect", "log")


def test_find_fix_swaps_good_and_bad(project):
    path = project.write("test.mlir", QUICK_TEST)
    codes = [
        project.cli("probe", path, "--iree", version, *swap).code
        for swap in ([], ["--find-fix"])
        for version in (GOOD, BAD)
    ]
    assert codes == [0, 1, 1, 0]


def test_another_failure_is_untestable_unless_it_is_the_example(project):
    path = project.write("test.mlir", f"// BUG: crash\n{QUICK_TEST}")
    ran = project.cli("probe", path, "--iree", BAD, "--find-fix", with_json=True)
    assert (ran.code, ran.json["verdict"], ran.results[0]["outcome"]) == (
        125,
        "untestable",
        "check",
    )
    assert "another failure" in ran.out
    assert project.cli("probe", path, "--like", BAD).code == 1


def test_the_record_is_not_read(project):
    path = project.borrow("gather/embedding_widened_table", golden=False)
    project.write("golden/gather/embedding_widened_table.json", "not a record")
    assert project.cli("probe", path, "--iree", AFTER_EMBEDDING_BUG, "--target", "rocm").code == 0


def test_a_run_time_bug_that_was_not_run_is_untestable(project):
    anywhere = project.add("anywhere", f"// BUG: wrong\n{IDENTITY}", reference("return x"))
    on_rocm = project.add("on_rocm", f"// BUG(rocm): wrong\n// REFERENCE: anywhere.py\n{IDENTITY}")
    ran = project.cli("probe", anywhere, "--target", "rocm", "--device=none")
    assert ran.code == 125 and "shows only in a run" in ran.out
    assert project.cli("probe", on_rocm, "--device=none").code == 125
    assert project.cli("probe", anywhere, "--device=none").code == 0


@pytest.mark.parametrize(
    ("header", "options", "code"),
    [
        ("// BUG: crash", [], 0),
        ("", [], 0),
        ("// BUG(rocm): crash", [], 125),
        ("// RUN(rocm): true", [], 125),
        ("// BUG: crash", ["--target=cpu", "--target=rocm"], 125),
    ],
)
def test_a_build_without_rocm_is_good_where_cpu_covers_the_bug(project, header, options, code):
    """Such a build, IREE's default, registers none of the back end's flags."""
    with select_toolchain("installed").open() as programs:
        real = shlex.quote(str(programs.compiler))
    script = f'#!/bin/bash\nset -o pipefail\n{real} "$@" | sed -E "/--iree-(rocm|hip)-/d"\n'
    project.write("build/tools/iree-compile", script).chmod(0o755)
    path = project.write("test.mlir", f"{header}\n{IDENTITY}")
    ran = project.cli("probe", path, "--iree=build", *options)
    assert ran.code == code, ran.text
    assert f"{'untestable' if code else 'left out'}: unsupported: this IREE has no rocm" in ran.out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.mlir"], "no such file"),
        (["test.mlir", "--iree", "repros"], "holds no iree-compile"),
        (["test.mlir", "--iree", f"{GOOD}..{BAD}"], "where one is needed"),
        (["test.mlir", "--flag=--no-such-flag"], "--no-such-flag"),
        (["test.mlir", "--no-such-option"], "No such option"),
        (["malformed.mlir"], "malformed.mlir:1"),
    ],
)
def test_a_fault_stops_git(project, arguments, words):
    project.write("test.mlir", IDENTITY)
    project.write("malformed.mlir", f"// FLAGS(nowhere): -O1\n{IDENTITY}")
    ran = project.cli("probe", *arguments)
    assert ran.code == 128 and words in ran.err


def test_a_broken_installation_stops_git(project):
    project.write("shadow/psutil.py", "raise OSError('half installed')")
    ran = project.cli("probe", "test.mlir", env={"PYTHONPATH": str(project.root / "shadow")})
    assert ran.code == 128 and "half installed" in ran.err
