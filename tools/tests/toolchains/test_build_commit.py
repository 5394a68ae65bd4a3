import os

import pytest

from checkouts import Checkout, write_programs
from iree_regress.system.faults import Fault
from iree_regress.toolchain.build_commit import find_commit, settle_commits
from iree_regress.toolchain.toolchain import Toolchain
from support import IDENTITY


@pytest.fixture
def iree(tmp_path):
    checkout = Checkout(tmp_path / "my iree", tmp_path / "my build", "installed")
    checkout.build()
    return checkout


def found(folder):
    return find_commit(Toolchain.folder(folder))


@pytest.mark.parametrize(
    ("version", "sha"),
    [
        ("(unknown)", ""),
        ("0.1a1", ""),
        ("0.1a1 @ abcdef0", "abcdef0"),
        ("3.15.0.dev0+abcdef0", "abcdef0"),
    ],
)
def test_what_the_version_tells(tmp_path, version, sha):
    assert found(write_programs(tmp_path, "installed", version)).sha == sha


def test_the_source_tree_outranks_a_version_from_an_earlier_checkout(iree):
    write_programs(iree.folder / "tools", "installed", "0.1a1 @ abcdef0")
    assert (
        found(iree.folder).sha == found(iree.folder / "tools").sha == iree.git("rev-parse", "HEAD")
    )


def test_a_dirty_tree_is_not_its_commit_unless_only_its_corpus_is_dirty(iree):
    (repro := iree.tree / "tests/repros/a.mlir").parent.mkdir(parents=True)
    repro.write_text(IDENTITY)
    iree.git("add", repro)
    assert found(iree.folder).sha
    iree.source.write_text("edited")
    assert "uncommitted changes" in found(iree.folder).why_not


def test_a_build_from_before_the_checkout_moved(iree):
    os.utime(iree.source, (0, iree.source.stat().st_mtime + 600))
    assert "is newer than the build" in found(iree.folder).why_not


def test_a_given_commit_has_to_be_the_builds(iree):
    with pytest.raises(Fault, match="was built from"):
        settle_commits([Toolchain.folder(iree.folder)], "abcdef0")
    with pytest.raises(Fault, match="one source build"):
        settle_commits([Toolchain.installed()], "abcdef0")


def test_a_plain_guard_is_recorded_under_a_given_commit_and_counted_apart(project, tmp_path):
    build = write_programs(tmp_path / "build", "installed")
    project.write("model.mlir", IDENTITY)
    add = ("add", "model.mlir", "--iree", build, "--guard", "--compile-only", "--target", "cpu")
    assert project.cli(*add).code == 2
    added = project.cli(*add, "--commit", "abcdef0")
    assert (added.code, "it passes on commit abcdef0," in added.out) == (0, True), added.text
    assert project.cli("lint").code == 0
    listed = project.cli("list", with_json=True)
    assert ("1 repros: 1 plain guard;" in listed.out, listed.json["counts"]["plain_guards"]) == (
        1,
        1,
    )
