"""The nightly and artifact stages, against loopback servers."""

import pytest
from markdown_it import MarkdownIt
from stand_ins import (
    BAD,
    GOOD,
    QUICK_TEST,
    TOKEN,
    artifact,
    ci,
    nightly_page,
    own_cache,  # noqa: F401
    sha_of,
    wheels,
)

from iree_regress.bisecting.artifact_stage import narrow_by_artifacts
from iree_regress.bisecting.findings import Bisection
from iree_regress.bisecting.narrowing import PATIENCE
from iree_regress.bisecting.prober import Prober
from iree_regress.bisecting.report import markdown
from iree_regress.evaluation.session import Session
from iree_regress.repro.corpus import load_repro
from iree_regress.toolchain.releases import COMMITS
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.targets import NO_TARGET

pytestmark = pytest.mark.usefixtures("own_cache")


def line_of(count):
    return [COMMITS[GOOD], *map(sha_of, range(count - 2)), COMMITS[BAD]]


def test_from_releases_through_nightlies_to_the_commit(project):
    shas = line_of(9)
    files = {
        **wheels("3.2.0rc20250205", sha_of("before the old release"), BAD),
        **wheels("3.2.0rc20250206", shas[0], GOOD),
        **wheels("3.2.0rc20250208", shas[1], GOOD),  # later than release 3.2.0
        **dict.fromkeys(wheels("3.3.0rc20250211", shas[2], GOOD)),
        **dict([wheels("3.3.0rc20250212", shas[3], BAD).popitem()]),
        **wheels("3.3.0rc20250215", shas[7], BAD),
        **wheels("3.3.0rc20250322", sha_of("after the new release"), GOOD),
    }
    packages = {sha: artifact(sha, GOOD if n < 6 else BAD) for n, sha in enumerate(shas)}
    packages[shas[4]] = "expired"
    arguments = ["bisect", project.write("test.mlir", QUICK_TEST), "--old", GOOD, "--new", BAD]
    with nightly_page(files) as page, ci(shas, packages) as (api, storage):
        env = {
            "IREE_REGRESS_NIGHTLY_INDEX": f"{page.url}/pip-release-links.html",
            "IREE_REGRESS_GITHUB_API": api.url,
        }
        anonymous = project.cli(*arguments, env=env, with_json=True)
        assert api.requests == []
        ran = project.cli(*arguments, env=env | {"GITHUB_TOKEN": TOKEN}, with_json=True)

    [change] = anonymous.json["changes"]
    assert (anonymous.code, change["before"], change["after"]) == (
        0,
        "3.2.0rc20250208",
        "3.3.0rc20250215",
    )
    assert (change["untestable"], change["culprit"]) == (["3.3.0rc20250211"], "")
    assert change["compare"].endswith(f"{shas[1]}...{shas[7]}")
    assert "GITHUB_TOKEN" in change["notes"][0] and "steps left" in anonymous.err
    fetched = {path.split("-")[1] for path, _ in page.requests if path.endswith(".whl")}
    assert fetched == {"3.2.0rc20250208", "3.3.0rc20250211", "3.3.0rc20250215"}

    [change] = ran.json["changes"]
    assert (ran.code, change["before"], change["after"], change["culprit"]) == (
        0,
        shas[5],
        shas[6],
        shas[6],
    )
    assert "`Change 6 for @all`" in ran.out
    assert TOKEN not in ran.text + str(ran.json)
    assert {token for _, token in storage.requests + page.requests} == {None}


@pytest.fixture
def narrow(project, monkeypatch):
    """The change between the two releases, after the artifact stage."""

    def run(shas, packages, token=TOKEN):
        repro = load_repro(project.write("test.mlir", QUICK_TEST))
        with Session() as session, ci(shas, packages) as (api, _):
            monkeypatch.setenv("IREE_REGRESS_GITHUB_API", api.url)
            monkeypatch.setenv("GH_TOKEN", token)
            prober = Prober(repro, (), session, {})
            sides = [prober.probe(select_toolchain(v), NO_TARGET) for v in (GOOD, BAD)]
            change = narrow_by_artifacts(prober, prober.confirmed(NO_TARGET, *sides, []))
        run.report = markdown(Bisection(repro, "", changes=[change], finished=True))
        return change

    return run


def test_commits_with_no_usable_packages_make_a_range_and_no_culprit(narrow):
    shas = line_of(8)
    packages = {sha: artifact(sha, GOOD if n < 4 else BAD) for n, sha in enumerate(shas)}
    packages |= {
        shas[2]: "expired",
        shas[3]: "gone",
        shas[4]: b"cut off",
        shas[5]: packages[shas[7]],
    }
    del packages[shas[1]]
    change = narrow(shas, packages)
    assert (change.before.name, change.after.name, change.culprit) == (shas[0], shas[6], "")
    assert [point.name for point in change.untestable] == shas[1:6]
    assert [commit.sha for commit in change.commits] == shas[1:7]
    assert "built from" in change.untestable[-1].reason
    assert "<code>Change 6 for @all</code>" in MarkdownIt().render(narrow.report)


@pytest.mark.parametrize("behaviour", [GOOD, BAD])
def test_packages_that_disagree_with_the_wheels_blame_nothing(narrow, behaviour):
    shas = line_of(4)
    change = narrow(shas, {sha: artifact(sha, behaviour) for sha in shas})
    assert (change.before.name, change.after.name, change.culprit) == (GOOD, BAD, "")
    assert "another verdict" in change.notes[0]


def test_a_range_of_one_commit_needs_no_packages(narrow):
    assert narrow(line_of(2), {}).culprit == COMMITS[BAD]


def test_an_old_side_on_a_branch_does_not_vouch_for_the_branch_point(narrow):
    change = narrow([sha_of("branch point"), COMMITS[BAD]], {})
    assert change.culprit == "" and "off the line" in change.notes[0]


def test_a_long_range_that_has_expired_is_given_up(narrow):
    shas = line_of(60)
    change = narrow(shas, dict.fromkeys(shas, "expired"))
    assert (change.before.name, change.after.name, len(change.untestable)) == (GOOD, BAD, PATIENCE)
    assert "given up" in change.notes[0]


def test_a_refused_token_keeps_the_releases(narrow):
    change = narrow(line_of(4), {}, token="ghp_revoked")
    assert (change.before.name, change.after.name) == (GOOD, BAD)
    assert "Bad credentials" in narrow.report and "ghp_revoked" not in narrow.report
