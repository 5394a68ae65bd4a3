import shlex

import pytest
from stand_ins import BAD, GOOD, QUICK_TEST, own_cache  # noqa: F401

from iree_regress.bisecting.report import markdown, summary
from iree_regress.bisecting.stages import find_boundary
from iree_regress.bisecting.timeline import line_between
from iree_regress.evaluation.evaluate import evaluate
from iree_regress.evaluation.session import Session
from iree_regress.repro.corpus import load_repro
from iree_regress.toolchain.releases import COMMITS
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.targets import Target
from support import AFTER_EMBEDDING_BUG, BEFORE_EMBEDDING_BUG, IDENTITY, WITH_EMBEDDING_BUG

OLD_RANGE = ["--old", BEFORE_EMBEDDING_BUG, "--new", AFTER_EMBEDDING_BUG]
RELEASES_ONLY = ["--stop-at", "release"]


def changes(ran):
    return [(c["kind"], c["before"], c["after"], c["untestable"]) for c in ran.json["changes"]]


def test_a_bug_that_came_and_went_gives_two_changes(project):
    path = project.borrow("gather/embedding_widened_table")
    ran = project.cli("bisect", path, *OLD_RANGE, "--target", "rocm", with_json=True)
    assert ran.code == 0
    assert changes(ran) == [
        ("broke", BEFORE_EMBEDDING_BUG, WITH_EMBEDDING_BUG, []),
        ("fixed", WITH_EMBEDDING_BUG, AFTER_EMBEDDING_BUG, []),
    ]
    assert {(c["target"], c["culprit"]) for c in ran.json["changes"]} == {("rocm:gfx940", "")}
    assert f"compare/{COMMITS[BEFORE_EMBEDDING_BUG]}...{COMMITS[WITH_EMBEDDING_BUG]}" in ran.out
    assert "bytes of shared memory" in ran.out
    assert "Nightlies were not searched" in ran.out and "no-nightlies.html" in ran.out

    quick = project.cli("bisect", path, *OLD_RANGE, "--target", "rocm", "--quick", with_json=True)
    assert (quick.code, changes(quick), len(quick.json["probed"])) == (0, [], 2)
    assert "without --quick" in quick.out


def test_the_chip_is_held_where_the_default_one_changes(project):
    """With the default chips, the flag of the one release would pass for a change of IREE."""
    path = project.write("loose.mlir", f"// RUN: echo %compile | grep gfx942\n{IDENTITY}")
    ran = project.cli("bisect", path, "--old", GOOD, "--new", BAD, "--target=rocm", with_json=True)
    assert changes(ran) == []
    assert {(p["target"], p["verdict"]) for p in ran.json["probed"]} == {("rocm:gfx942", "good")}
    assert "--target rocm:gfx940" in ran.out


def test_a_loose_file_takes_flags_and_the_report_repeats_the_search(project):
    path = project.write(
        "my dir/loose file.mlir", f"// RUN: echo %compile | not grep 'eval=false'\n{IDENTITY}"
    )
    options = [
        "--iree",
        GOOD,
        "--iree",
        BAD,
        "--target",
        "cpu",
        "--flag=--iree-opt-const-eval=false",
    ]
    ran = project.cli("bisect", path, *options, "--markdown", "report.md", with_json=True)
    assert [point["verdict"] for point in ran.json["probed"]] == ["bad", "bad"]
    assert (project.root / "report.md").read_text() == ran.out
    assert shlex.split(ran.out.splitlines()[-2]) == ["iree-regress", "bisect", str(path), *options]


@pytest.mark.parametrize("method", [[], ["--quick"]])
def test_an_untestable_release_is_named_inside_the_range(project, method):
    path = project.write(
        "test.mlir",
        f"""\
        // BUG: check: RUN 2
        // RUN: ! iree-compile --version | grep {WITH_EMBEDDING_BUG}
        // RUN: iree-compile --version | grep -e {BEFORE_EMBEDDING_BUG} -e {WITH_EMBEDDING_BUG}
        """,
    )
    ran = project.cli("bisect", path, *OLD_RANGE, *RELEASES_ONLY, *method, with_json=True)
    assert changes(ran) == [
        ("broke", BEFORE_EMBEDDING_BUG, AFTER_EMBEDDING_BUG, [WITH_EMBEDDING_BUG])
    ]
    assert ran.json["changes"][0]["target"] == "none"


def test_a_flaky_repro_is_flaky_and_no_change(project):
    mark = project.root / "mark"
    path = project.write("test.mlir", f"// RUN: rm {mark} || ! touch {mark}\n")
    ran = project.cli("bisect", path, "--old", GOOD, "--new", BAD, "-j1", with_json=True)
    assert (ran.code, changes(ran)) == (1, [])
    assert {flake["iree"] for flake in ran.json["flaky"]} == {GOOD, BAD}
    assert "flaky" in ran.out


def test_once_a_repro_has_flaked_two_lucky_runs_confirm_nothing(project):
    """The oldest flakes at once. The newest fails thrice, and passes from then on."""
    path = project.write(
        "test.mlir",
        f"""\
        // RUN: version=$(iree-compile --version | grep -o '2024[0-9]*\\.[0-9]*'); \\
        // RUN: echo >> %S/$version; run=$version-$(wc -l < %S/$version); \\
        // RUN: [[ $run != {BEFORE_EMBEDDING_BUG}-1 && $run != {AFTER_EMBEDDING_BUG}-[123] ]]
        """,
    )
    ran = project.cli("bisect", path, *OLD_RANGE, *RELEASES_ONLY, with_json=True)
    assert [point["verdict"] for point in ran.json["probed"]] == ["bad", "good", "bad"]
    assert (ran.code, changes(ran)) == (1, [])
    assert ran.json["flaky"][-1]["verdicts"] == ["bad", "bad", "bad", "good"]


def test_a_new_kind_of_failure_is_followed_with_like(project):
    path = project.write("test.mlir", f"// BUG: crash\n{QUICK_TEST}")
    arguments = ["bisect", path, "--old", GOOD, "--new", BAD, *RELEASES_ONLY]
    ran = project.cli(*arguments, with_json=True)
    assert changes(ran) == [] and f"--like {BAD}" in ran.out
    assert changes(project.cli(*arguments, "--like", BAD, with_json=True)) == [
        ("broke", GOOD, BAD, [])
    ]


def test_a_change_of_the_repros_own_directives_is_pointed_out(project):
    path = project.write("test.mlir", f"// RUN(iree>={BAD}): false\n// TARGETS: cpu\n{IDENTITY}")
    ran = project.cli("bisect", path, "--old", GOOD, "--new", BAD, *RELEASES_ONLY, with_json=True)
    assert "different directives" in ran.json["changes"][0]["notes"][0]


@pytest.mark.usefixtures("own_cache")
def test_with_no_time_left_the_boundary_is_that_of_the_ends(project):
    repro = load_repro(project.write("test.mlir", f"// BUG: crash\n{QUICK_TEST}"))
    old, new, cpu = select_toolchain(GOOD), select_toolchain(BAD), Target("cpu")
    with Session() as session:
        like = evaluate(repro, cpu, new, session=session)
        bisection = find_boundary(repro, cpu, old, new, session=session, seconds=0, like=like)
    assert summary(bisection) == f"broke on none between {GOOD} and {BAD}"
    assert "time ran out" in markdown(bisection)
    assert bisection.command.endswith(f"--like {BAD}")


@pytest.mark.parametrize(
    ("old", "new", "inner"),
    [
        ("3.2.0rc20250201", "3.2.0rc20250210", ["3.2.0"]),
        ("3.2.0rc20250207", "3.3.0rc20250301", []),
        ("3.2.0", "3.3.0rc20250324", ["3.3.0"]),
        ("3.2.0", "3.2.0rc20250210", []),
        ("20241104.1068", "3.1.0", ["2.9.0", "3.0.0"]),
    ],
)
def test_a_nightly_may_be_later_than_the_release_whose_number_it_has(old, new, inner):
    line = line_between(select_toolchain(old), select_toolchain(new))
    assert [toolchain.spec for toolchain in line] == [old, *inner, new]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--old", BAD, "--new", GOOD], "is newer than the new end"),
        (["--old", BAD, "--new", BAD], "nothing to search"),
        (["--old", "yesterday"], "--old yesterday: not a folder"),
        (["--old", GOOD, "--new", BAD, "--like", GOOD], "does not fail there"),
        (["--old", GOOD, "--new", BAD, "--flag=--no-such-flag"], "--no-such-flag"),
        (["--build", "make"], "needs a command, and --repo"),
        (["--repo", ".", "--build", "make"], "not a git repository"),
    ],
)
def test_wrong_use_is_told(project, options, words):
    ran = project.cli("bisect", project.write("test.mlir", QUICK_TEST), *options)
    assert ran.code == 2 and words in ran.err
