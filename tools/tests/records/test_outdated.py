"""`history --record --outdated`, after an edit in bulk."""

import shlex

import pytest

from bisecting.stand_ins import BAD, GOOD, own_cache  # noqa: F401
from iree_regress.records.record import load_record
from iree_regress.repro.corpus import load_repro
from support import AFTER_EMBEDDING_BUG, IDENTITY, WITH_EMBEDDING_BUG

OUTDATED = ("history", "--record", "--outdated")
OLD = (WITH_EMBEDDING_BUG, AFTER_EMBEDDING_BUG)
EVERY = [word for release in (*OLD, GOOD, BAD, "installed") for word in ("--iree", release)]


def failing_before(version, number=0):
    """It compiles in a fraction of a second."""
    return (
        f"// BUG: check\n// RUN: echo value {number} | FileCheck %s\n// CHECK: [[OLD:value]] {number}\n"
        f"// RUN: true\n// RUN(iree<{version}): false\n{IDENTITY}// expected-{number}\n"
    )


def history(path):
    entries = load_record(load_repro(path)).variant("cpu")
    return " ".join(entry.outcome + "?" * entry.outdated for entry in entries)


def record(project):
    assert project.cli("history", "repros", "--record", "--target", "cpu", *EVERY).code == 0


def test_a_rename_in_eight_repros_needs_only_the_releases_at_their_changes(project, request):
    paths = [project.add(f"r{number}", failing_before(BAD, number)) for number in range(8)]
    record(project)
    extra = ("--target", "cpu", "--flag=--iree-opt-const-eval=false", "--iree", WITH_EMBEDDING_BUG)
    assert project.cli("history", "r0", "--record", *extra).code == 0
    for path in paths:
        path.write_text(path.read_text().replace("[[OLD:", "[[NEW:"))
    request.getfixturevalue("own_cache")  # It has two releases, and can fetch no other.
    problems = project.cli("lint", with_json=True).json["problems"]
    [suggested] = {problem.partition(": iree-regress ")[2] for problem in problems}
    ran = project.cli(*shlex.split(suggested), with_json=True)
    assert (len(problems), ran.code, len(ran.results)) == (8, 0, 8 * 3), ran.text
    assert {history(path) for path in paths} == {"check? check? check pass pass"}
    assert project.cli("lint").code == 0
    again = project.cli(*OUTDATED)
    assert (again.code, again.out) == (0, "no record is outdated\n")


@pytest.mark.parametrize(
    ("now_before", "code", "after"),
    [
        (AFTER_EMBEDDING_BUG, 0, "check pass pass pass pass"),
        ("99", 1, "check check check pass pass"),
    ],
)
def test_a_boundary_that_moved_is_followed_and_a_regression_is_not_recorded(
    project, now_before, code, after
):
    path = project.add("a", failing_before(BAD))
    record(project)
    path.write_text(failing_before(now_before))
    assert (project.cli(*OUTDATED).code, history(path)) == (code, after)
    assert project.cli("lint").code == code
