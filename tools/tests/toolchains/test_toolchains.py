import pytest
from hypothesis import given
from hypothesis import strategies as st

from iree_regress.system.faults import Fault
from iree_regress.toolchain.releases import RELEASES
from iree_regress.toolchain.selection import select_toolchain, select_toolchains
from iree_regress.toolchain.store import store_folder
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version
from support import IDENTITY, LAST_WITH_GFX940, result_of

IN_ORDER = [
    "20231218.742",
    "20241104.1068",
    "2.9.0rc20241108",
    "2.9.0",
    "3.2.0",
    "3.3.0rc20250301",
    "3.3.0.dev0+abc",
    "3.3.0",
    "3.10.0",
    "build:/x",
]


@given(st.permutations(IN_ORDER))
def test_versions_sort_by_age(names):
    assert [version.name for version in sorted(map(Version.of, names))] == IN_ORDER


def test_ranges_cross_the_change_of_naming():
    chosen = select_toolchains(["20241104.1068..3.0", "3.0.0", "..20230815.614"])
    assert [t.version.name for t in chosen] == ["20230815.614", "20241104.1068", "2.9.0", "3.0.0"]
    with pytest.raises(Fault, match="older end comes first"):
        select_toolchains(["3.2..3.1"])


def wrapped(project, toolchain, version_line):
    """A build folder whose compiler is the real one, but for what --version says."""
    with toolchain.open() as programs:
        for name, real in programs.paths.items():
            script = (
                f'#!/bin/sh\n[ "$1" = --version ] && exec echo "{version_line}"\nexec {real} "$@"\n'
            )
            project.write(f"my build/tools/{name}", script).chmod(0o755)
    return project.root / "my build"


def test_unpacked_wheels_have_the_name_that_pip_gives_them():
    with select_toolchain(LAST_WITH_GFX940).open():
        assert Toolchain.folder(store_folder() / LAST_WITH_GFX940).version.name == LAST_WITH_GFX940


def test_a_build_with_no_version_gets_its_own_flags_and_chip_and_needs_a_commit(project):
    build = wrapped(project, select_toolchain(LAST_WITH_GFX940), "IREE compiler version (unknown)")
    result = result_of(project.add("a", IDENTITY), "rocm", str(build))
    assert (result.outcome, result.target) == ("pass", "rocm:gfx940")
    assert Version.of(result.iree) > RELEASES[-1]
    ran = project.cli("history", "a", "--iree", build, "--record")
    assert (ran.code, "Give --commit SHA" in ran.err) == (2, True)


def test_a_release_newer_than_the_table_works_like_the_newest(project):
    build = wrapped(
        project, Toolchain.installed(), "IREE compiler version 99.1.0 @ 0123456789abcdef"
    )
    result = result_of(project.add("a", IDENTITY), "rocm", str(build))
    assert (result.outcome, result.target, result.iree) == ("pass", "rocm:gfx942", "99.1.0")
