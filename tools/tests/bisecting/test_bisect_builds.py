"""--repo and --build, on repositories whose commits each select a real release."""

import io
import itertools
import os
import shlex
import shutil
import zipfile
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stand_ins import BAD, BUILD, GOOD, QUICK_TEST, git, own_cache, repository, wheels  # noqa: F401

from iree_regress.bisecting.clone import Repository
from iree_regress.bisecting.findings import Change, Point
from iree_regress.bisecting.git_stage import CommitSearch
from iree_regress.bisecting.verdict import Verdict
from iree_regress.toolchain.targets import NO_TARGET

pytestmark = pytest.mark.usefixtures("own_cache")


@pytest.fixture
def checkout(tmp_path):
    return tmp_path / "my iree"


@pytest.fixture
def bisect(project, checkout):
    def run(old, *options, build=BUILD):
        path = project.write("test.mlir", QUICK_TEST)
        arguments = ["--repo", checkout, "--build", build, "--old", old, *options]
        return project.cli("bisect", path, *arguments, with_json=True)

    return run


def all_files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_commit_is_found_and_the_checkout_is_left_as_it_was(bisect, checkout):
    shas = repository(checkout, [GOOD, GOOD, GOOD, None, GOOD, BAD, BAD])
    (checkout / "release").write_text("uncommitted")
    (checkout / "notes.txt").write_text("staged")
    git(checkout, "add", "notes.txt")
    before = all_files(checkout)
    ran = bisect("HEAD~6", build=f"{BUILD} && echo edited by the build >> release")
    [change] = ran.json["changes"]
    assert (ran.code, change["kind"], change["before"], change["after"]) == (0, "broke", *shas[4:6])
    assert change["culprit"] == shas[5] and "`Change 5`" in ran.out
    assert f"{shas[3]} is untestable (it does not build" in ran.err
    assert all_files(checkout) == before


def test_a_commit_that_does_not_build_next_to_the_fix_makes_a_range(bisect, checkout):
    shas = repository(checkout, [BAD, BAD, None, GOOD, GOOD])
    [change] = bisect(shas[0], "--new", "main", "--iree", "build").json["changes"]
    assert (change["kind"], change["before"], change["after"]) == ("fixed", shas[1], shas[3])
    assert (change["untestable"], change["culprit"]) == ([shas[2]], "")


def test_ends_that_agree_blame_nothing(bisect, checkout):
    shas = repository(checkout, [BAD, GOOD, BAD])
    ran = bisect(shas[0])
    assert (ran.code, ran.json["changes"]) == (0, []) and "not one good and one bad" in ran.out


@pytest.mark.parametrize(
    ("build", "words"), [("echo no compiler here; exit 3", "no compiler here"), ("true", "--iree")]
)
def test_a_command_that_cannot_build_an_end_is_a_fault(bisect, checkout, build, words):
    shas = repository(checkout, [GOOD, BAD])
    ran = bisect(shas[0], build=build)
    assert ran.code == 2 and words in ran.err


def test_an_interrupted_search_builds_no_commit_again(bisect, checkout, tmp_path):
    shas = repository(checkout, [GOOD] * 3 + [BAD] * 5)
    log = tmp_path / "built"
    name = shlex.quote(str(log))
    interrupt = f'if [ "$(wc -l < {name})" = 4 ]; then kill -TERM $PPID; sleep 60; fi'
    build = f"git rev-parse HEAD >> {name}; {interrupt}; {BUILD}"
    assert bisect(shas[0], build=build).code == 130
    assert bisect(shas[0], build=build).json["changes"][0]["culprit"] == shas[3]
    built = log.read_text().split()
    assert built[3] == built[4] and len(set(built)) == len(built) - 1


def test_a_change_between_packages_goes_on_in_the_repository(bisect, checkout, tmp_path):
    shas = repository(checkout, [GOOD, GOOD, BAD, BAD])
    ends = []
    for version, sha, release in (("3.2.5.dev0", shas[0], GOOD), ("3.2.6.dev0", shas[3], BAD)):
        compiler = next(iter(wheels(version, sha, release).values()))
        ends.append(tmp_path / f"build-{version}")
        with zipfile.ZipFile(io.BytesIO(compiler)) as wheel:
            os.chmod(wheel.extract("iree/compiler/_mlir_libs/iree-compile", ends[-1]), 0o755)
    assert bisect(ends[0], "--new", ends[1]).json["changes"][0]["culprit"] == shas[2]

    stale = f"git checkout {shas[0]} -- release && {BUILD}"
    [change] = bisect(ends[0], "--new", ends[1], build=stale).json["changes"]
    assert (change["after"], change["culprit"]) == ("3.2.6.dev0", "")
    assert "its build with this command is good" in change["notes"][-1]


@pytest.fixture
def local_remotes(monkeypatch):
    """git takes a submodule from a folder only where its configuration allows that."""
    setting = {"COUNT": "1", "KEY_0": "protocol.file.allow", "VALUE_0": "always"}
    for name, value in setting.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)


@pytest.mark.parametrize("has_it", [True, False], ids=["borrowed", "fetched"])
def test_the_commit_that_bumps_a_submodule_is_found(
    bisect, checkout, tmp_path, local_remotes, has_it
):
    llvm = tmp_path / "llvm"
    good, bad = repository(llvm, [GOOD, BAD])
    shas = repository(checkout, [None])
    git(checkout, "submodule", "add", llvm, "third_party/llvm project")
    for number, linked in enumerate([good, good, bad, bad], 1):
        git(checkout / "third_party/llvm project", "checkout", linked)
        git(checkout, "commit", "--all", "--allow-empty", "-m", f"Change {number}")
        shas.append(git(checkout, "rev-parse", "HEAD"))
    shutil.rmtree(llvm if has_it else checkout / ".git/modules")
    before = all_files(checkout)
    build = "! git submodule status | grep '^[-+]' && git submodule update --init && "
    ran = bisect(shas[1], build=build + 'ln -sfn "$(cat third_party/*/release)" build')
    assert ran.json["changes"][0]["culprit"] == shas[3], ran.text
    assert all_files(checkout) == before


def test_a_partial_clone_is_searched_and_left_as_it_was(bisect, checkout, tmp_path):
    shas = repository(tmp_path / "upstream", [GOOD, GOOD, BAD, BAD])
    git(tmp_path / "upstream", "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", (tmp_path / "upstream").as_uri(), checkout)
    assert "\n?" in git(checkout, "rev-list", "--objects", "--missing=print", "HEAD")
    before = all_files(checkout)
    ran = bisect(shas[0])
    assert ran.code == 0 and ran.json["changes"][0]["culprit"] == shas[2], ran.text
    assert all_files(checkout) == before


@pytest.mark.parametrize("has_both_ends", [False, True])
def test_a_shallow_clone_is_named_as_the_cause(bisect, checkout, tmp_path, has_both_ends):
    shas = repository(tmp_path / "upstream", [GOOD, BAD, BAD, BAD])
    git(tmp_path, "clone", "--depth=2", (tmp_path / "upstream").as_uri(), checkout)
    if has_both_ends:
        git(checkout, "fetch", "--depth=1", "origin", shas[0])
    ran = bisect(shas[0])
    assert ran.code == 2 and "shallow clone, so run `git fetch --unshallow`" in ran.err


@pytest.fixture(scope="module")
def merges(tmp_path_factory):
    """A history with a branch that merges, and one that never does: each commit's parents."""
    folder = tmp_path_factory.mktemp("merges")
    git(folder, "init")
    tree, shas, parents = git(folder, "write-tree"), [], {}
    for number, own in enumerate([[], [0], [1], [0], [3], [2, 4], [5], [6], [1]]):
        options = itertools.chain(*(("-p", shas[n]) for n in own))
        shas.append(git(folder, "commit-tree", tree, *options, "-m", number))
        parents[shas[-1]] = [shas[n] for n in own]
    return Repository(folder), parents


@settings(max_examples=30)
@given(st.lists(st.sampled_from(list(Verdict)), min_size=9, max_size=9), st.sampled_from([0, 1, 8]))
def test_with_any_verdicts_a_culprit_is_bad_and_its_parents_good(merges, drawn, start):
    clone, parents = merges
    shas = list(parents)
    verdicts = dict(zip(shas, drawn, strict=True)) | {
        shas[start]: Verdict.GOOD,
        shas[7]: Verdict.BAD,
    }

    def probe(sha, *_, **__):
        return Point(sha, verdicts[sha], "", commit=sha)

    prober = SimpleNamespace(
        change=lambda target, a, b, skipped: Change(target, a, b, tuple(skipped))
    )
    builder = SimpleNamespace(clone=clone, probe=probe, prober=prober)
    change = CommitSearch(builder, NO_TARGET, None).between(probe(shas[start]), probe(shas[7]))
    assert (change.before.verdict, change.after.verdict) == (Verdict.GOOD, Verdict.BAD)
    assert all(point.verdict is Verdict.UNTESTABLE for point in change.untestable)
    assert change.culprit or change.untestable or change.doubts
    if change.culprit:
        assert verdicts[change.culprit] is Verdict.BAD
        assert {verdicts[sha] for sha in parents[change.culprit]} == {Verdict.GOOD}
