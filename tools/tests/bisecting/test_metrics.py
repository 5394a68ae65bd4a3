"""`bisect --metric`, and the limits that take the same figures."""

import pytest

from support import (
    AFTER_EMBEDDING_BUG,
    BEFORE_EMBEDDING_BUG,
    DOUBLE,
    WITH_EMBEDDING_BUG,
    reference,
    result_of,
)

RANGE = ["--old", BEFORE_EMBEDDING_BUG, "--new", AFTER_EMBEDDING_BUG, "--stop-at", "release"]


def bisect(project, *options):
    path = project.borrow("gather/embedding_widened_table")
    return project.cli("bisect", path, *RANGE, *options, with_json=True)


def test_a_step_is_found_across_a_release_that_has_no_figure(project):
    ran = bisect(project, "--metric", "dispatches", "--target", "cpu")
    [step] = ran.json["changes"]
    assert (step["before"], step["after"]) == (BEFORE_EMBEDDING_BUG, AFTER_EMBEDDING_BUG)
    assert (ran.code, step["kind"], step["untestable"]) == (0, "fixed", [WITH_EMBEDDING_BUG])
    assert step["factor"] == 1 / 4 and "Dispatches fell from 4 to 1" in ran.out


def test_a_change_below_the_factor_is_no_step(project):
    ran = bisect(project, "--metric", "module-size", "--factor", "100", "--target", "rocm")
    assert (ran.code, ran.json["changes"]) == (0, [])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--metric", "spills", "--target", "cpu"], "spills cannot be measured on cpu"),
        (["--metric", "spills", "--factor", "1"], "has to be above 1"),
        (["--factor", "2"], "--factor needs --metric"),
    ],
)
def test_a_search_that_could_find_nothing_is_refused(project, options, words):
    ran = bisect(project, *options)
    assert ran.code == 2 and words in ran.err


@pytest.mark.parametrize("metric", ["module-size", "instructions"])
def test_a_limit_holds_at_the_figure_and_fails_below_it(project, metric):
    figure = int(
        result_of(project.add("a", DOUBLE, reference("return x + x")), "rocm").metrics[metric]
    )
    for budget, outcome in ((figure + 64, "pass"), (figure // 2, "check")):
        path = project.add("a", f"// LIMIT: {metric} <= {budget}\n{DOUBLE}")
        assert result_of(path, "rocm").outcome == outcome


def test_a_limit_on_instructions_fails_where_nothing_counts_them(project):
    path = project.add("a", f"// LIMIT: instructions <= 9999\n{DOUBLE}", reference("return x + x"))
    result = result_of(path, "cpu")
    assert result.outcome == "check" and "cannot be measured" in result.diagnosis
