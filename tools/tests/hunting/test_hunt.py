"""`hunt` on a real bug: the abs of a uint8 above 127 is taken as that of a negative number."""

import pytest

from support import FIRST_WITHOUT_GFX940

ON_CPU = ["--target", "cpu", "--iree", FIRST_WITHOUT_GFX940, "--into", "my findings"]


def hunt(project, keyword, cases, *options):
    options = ["--source", "ops", "-k", keyword, "--cases", cases, *ON_CPU, *options]
    return project.cli("hunt", *options, with_json=True)


@pytest.mark.slow
def test_a_bug_becomes_one_repro_that_fails_and_a_hunt_goes_on_where_it_stopped(project):
    keyword = "abs and not masked"
    first = hunt(project, keyword, 8)
    [finding] = first.json["findings"]
    assert (first.code, first.json["tried"], finding["outcome"]) == (1, 8, "wrong")
    assert "uint8" in finding["case"] and finding["new"]
    again = project.cli("run", finding["path"], *ON_CPU[:4], with_json=True)
    assert (again.results[0]["outcome"], again.results[0]["reproduced"]) == ("wrong", True)

    longer = hunt(project, keyword, 24)
    assert "going on after 8 cases" in longer.err and longer.json["tried"] == 24
    [wrong] = (each for each in longer.json["findings"] if each["outcome"] == "wrong")
    assert (wrong["path"], wrong["count"]) == (finding["path"], 2)


def test_a_journal_that_is_not_ours_is_left_alone(project):
    journal = project.write("my findings/hunt.json", '{"deer": 3}')
    ran = hunt(project, "abs", 1)
    assert ran.code == 2 and "hunt.json" in ran.err
    assert journal.read_text() == '{"deer": 3}'


@pytest.mark.parametrize("cases", ["0", "9..3", "many"])
def test_a_range_without_a_case_is_refused(project, cases):
    ran = hunt(project, "abs", cases)
    assert ran.code == 2 and "--cases" in ran.err
