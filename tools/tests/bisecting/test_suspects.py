"""Suspects, in a small repository laid out as IREE's, for a real bug that came with 3.3.0."""

import io
import os
import shlex
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stand_ins import BAD, BUILD, GOOD, git, own_cache, release_folder, wheels  # noqa: F401

from iree_regress.bisecting.suspects.owners import CodeOwners

pytestmark = pytest.mark.usefixtures("own_cache")

SOURCES = "compiler/src/iree/compiler"
POW = "elementwise/pow_negative_base"
COMMITS = [
    ("Begin", ".github/CODEOWNERS", f"* @everyone\n/{SOURCES}/Codegen/ @codegen-owner"),
    ("Describe powf in the guide", "docs/website/guide.md", "math.powf"),
    ("Merge more fences", f"{SOURCES}/Dialect/HAL/Fences.cpp", "hal.fence.join"),
    ("Expand powf", f"{SOURCES}/Codegen/Common/MathTransformPass.cpp", "math::PowFOp math.powf"),
    ("Lower powf for Vulkan", f"{SOURCES}/Codegen/SPIRV/Math.cpp", "math.powf"),
    ("Rename a helper. NFC", f"{SOURCES}/Utils/Strings.cpp", "helper"),
    ("Pack constants tighter", f"{SOURCES}/Dialect/Stream/Pack.cpp", "stream.resource.pack"),
    ("Bump the version", "runtime/version.json", "3.3.0"),
]
CULPRIT = 3


@pytest.fixture
def clone(tmp_path):
    folder, shas = tmp_path / "my iree", []
    folder.mkdir()
    git(folder, "init", "--initial-branch=main")
    (folder / ".gitignore").write_text("build\n")
    for number, (subject, path, text) in enumerate(COMMITS):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(f"{text}\n")
        (folder / "release").write_text(str(release_folder(GOOD if number < CULPRIT else BAD)))
        git(folder, "add", ".")
        git(folder, "commit", "-m", subject)
        shas.append(git(folder, "rev-parse", "HEAD"))
    return folder, shas


def package(folder, version, sha, release):
    for content in wheels(version, sha, release).values():
        with zipfile.ZipFile(io.BytesIO(content)) as wheel:
            [program] = (name for name in wheel.namelist() if name.startswith("iree/"))
            os.chmod(wheel.extract(program, folder), 0o755)
    return folder


def between_packages(project, tmp_path, clone, shas):
    old = package(tmp_path / "old", "3.2.5.dev0", shas[0], GOOD)
    new = package(tmp_path / "new", "3.2.6.dev0", shas[-1], BAD)
    options = ["--old", old, "--new", new, "--repo", clone, "--target", "cpu"]
    return project.cli("bisect", project.borrow(POW), *options, with_json=True)


def test_the_likeliest_commit_comes_first_and_is_only_a_guess(project, tmp_path, clone):
    folder, shas = clone
    ran = between_packages(project, tmp_path, folder, shas)
    [change] = ran.json["changes"]
    first, *others = change["suspects"]
    assert (first["commit"], first["owners"]) == (shas[CULPRIT], ["@codegen-owner"])
    assert "math.powf" in first["why"]
    unused = [each["commit"] for each in others if each["why"].startswith("unlikely")]
    assert {shas[1], shas[4]} <= set(unused)
    assert change["culprit"] == "" and "guess" in ran.out


def test_a_clone_without_the_commits_costs_only_a_note(project, tmp_path, clone):
    ran = between_packages(project, tmp_path, clone[0], ["1" * 40, "2" * 40])
    [change] = ran.json["changes"]
    assert (ran.code, change["kind"], change["suspects"]) == (0, "broke", [])
    assert "No suspects were ranked" in ran.out


@pytest.mark.slow
def test_a_suspect_is_built_first_and_then_proven(project, tmp_path, clone):
    (folder, shas), log = clone, tmp_path / "built"
    build = f"git rev-parse HEAD >> {shlex.quote(str(log))}; {BUILD}"
    options = ["--repo", folder, "--build", build, "--old", shas[0], "--target", "cpu"]
    ran = project.cli("bisect", project.borrow(POW), *options, with_json=True)
    assert ran.json["changes"][0]["culprit"] == shas[CULPRIT]
    assert set(log.read_text().split()) == {shas[0], shas[-1], shas[CULPRIT], shas[CULPRIT - 1]}


@pytest.mark.parametrize(
    ("path", "owners"),
    [
        ("README.md", ("@all",)),
        ("a/b/c.td", ("@tablegen",)),
        ("docs/guide.md", ("@writer", "@editor")),
        ("docs/deep/guide.md", ("@all",)),
        ("runtime/src/hal.c", ("@runtime",)),
        ("x/runtime/hal.c", ("@all",)),
        ("runtime/unowned/a.c", ()),
    ],
)
def test_the_last_rule_of_codeowners_that_fits_decides(path, owners):
    text = """\ufeff# Owners\r
* @all\r
*.td @tablegen # anywhere\r
docs/* @writer @editor\r
/runtime/ @runtime\r
/runtime/unowned @ghost\r
"""
    assert CodeOwners.parse(text).of([path]) == owners


@given(st.text("ab*?/\\[( #\n@"), st.text("ab/"))
def test_any_codeowners_gives_only_owners_that_it_names(text, path):
    assert all(owner in text for owner in CodeOwners.parse(text).of([path]))
