"""Disks that are full, read-only or missing, and files on them that are cut off."""

import os
import shlex
import subprocess

import pytest
from mishaps import CPU, Started, small_disk, statuses, with_mounts

from iree_regress.evaluation.cache import results_folder
from iree_regress.system.faults import Fault
from iree_regress.toolchain.selection import select_toolchain
from support import COMMAND, DOUBLE, IDENTITY, LAST_WITH_GFX940, result_of

RECORD = ("history", "repros", *CPU, "--iree", "installed", "--record")
# Its module takes 3 MiB.
HEAVY = f"""\
func.func @main() -> tensor<{3 << 20}xi8> {{
  %table = arith.constant dense<"0x{"010203" * (1 << 20)}"> : tensor<{3 << 20}xi8>
  return %table : tensor<{3 << 20}xi8>
}}
"""


@pytest.mark.parametrize("size", ["4k", "64k", "2m"])
def test_a_full_temporary_disk_gives_no_verdict_cache_entry_or_record(project, tmp_path, size):
    project.add("compiled", HEAVY)
    expecting = project.add("expecting", "// RUN: not iree-compile %S/compiled.mlir -o %t --iree-hal-target-backends=llvm-cpu\n")  # fmt: skip
    command = with_mounts(small_disk(tmp_path / "small", size))
    env = {"TMPDIR": str(tmp_path / "small")}
    ran = Started(project, *RECORD, "-j", 1, "--json", "{json}", env=env, command=command).finish()
    assert (ran.code, ran.results, len(ran.json["faults"])) == (2, [], 2), ran.text
    assert all("space" in fault["message"] for fault in ran.json["faults"]), ran.err
    assert not (project.root / "golden").exists()
    assert result_of(expecting).outcome == "check"


def test_a_limit_on_the_size_of_files(project):
    project.add("a", HEAVY)
    command = ["sh", "-c", 'ulimit -f 1000; exec "$@"', "sh", *COMMAND]
    ran = Started(project, "run", *CPU, "--json", "{json}", command=command).finish()
    assert (ran.code, ran.results, "File size limit" in ran.err) == (2, [], True), ran.text


def test_a_full_disk_leaves_the_old_record_whole(project):
    project.add("a", "// RUN: true\n")
    assert project.cli(*RECORD).code == 0
    project.add("a", "// RUN: true && true\n")
    disk = small_disk(project.root / "golden", "4k")
    record = "golden/a.json"
    # The disk is gone with the run, so what it holds is copied out.
    script = f'cp {record} old; {disk}; cp old {record}; "$@" || echo $?; cp -r golden after; exit'
    ran = Started(project, *RECORD, command=with_mounts(script)).finish()
    assert ran.out.endswith("\n2\n")
    assert f"{record}: No space left on device" in ran.err
    assert os.listdir(project.root / "after") == ["a.json"]
    assert (project.root / "after/a.json").read_bytes() == (project.root / record).read_bytes()


def test_results_or_a_log_that_cannot_be_written_are_no_finding(project):
    project.add("a", "// RUN: true\n")
    ran = project.cli("run", "--json", "/dev/full")
    assert (ran.code, "/dev/full: No space left on device" in ran.err) == (2, True)
    with open("/dev/full", "w") as full:
        for command, code in (("run", 2), ("probe", 128)):
            argv = [*COMMAND, command, "a"]
            assert (
                subprocess.run(argv, cwd=project.root, stdout=full, stderr=full).returncode == code
            )


def test_a_missing_tmpdir_changes_nothing(project):
    project.add("a", "// RUN: %compile %s -o %t\n" + DOUBLE)
    ran = project.cli("run", *CPU, env={"TMPDIR": str(project.root / "gone")}, with_json=True)
    assert (ran.code, statuses(ran)) == (0, {"a": "ok"})


def test_a_tmpdir_that_cannot_hold_programs(project, tmp_path):
    project.add("a", "// RUN: iree-opt --version\n")
    command = with_mounts(small_disk(tmp_path / "noexec", "8m,noexec"))
    ran = Started(
        project, "run", env={"TMPDIR": str(tmp_path / "noexec")}, command=command
    ).finish()
    assert (ran.code, "mounted noexec" in ran.err) == (2, True), ran.text


def test_a_read_only_cache_serves_what_it_has_and_says_what_it_cannot_take(project, tmp_path):
    project.add("a", IDENTITY)
    cache = tmp_path / "cache"
    (cache / "toolchains").mkdir(parents=True)
    with select_toolchain(LAST_WITH_GFX940).open() as programs:
        (cache / "toolchains" / LAST_WITH_GFX940).symlink_to(programs.compiler.parents[3])
    ran = Started(
        project,
        *("run", *CPU, "--iree", LAST_WITH_GFX940, "--iree", "3.4.0", "--json", "{json}"),
        env={"IREE_REGRESS_CACHE": str(cache), "PIP_NO_INDEX": "1"},
        command=with_mounts("mount --bind -o ro {0} {0}".format(shlex.quote(str(cache)))),
    ).finish()
    assert [(r["iree"], r["status"]) for r in ran.results] == [(LAST_WITH_GFX940, "ok")]
    assert ran.code == 2
    assert f"cannot put IREE 3.4.0 into the cache at {cache}/toolchains: Read-only" in ran.err


def test_a_cache_that_cannot_exist_only_costs_time(project, monkeypatch):
    monkeypatch.setenv("IREE_REGRESS_CACHE", str(project.write("file", "") / "cache"))
    path = project.add("a", "// RUN: true\n")
    assert [(r.outcome, r.cached) for r in map(result_of, [path] * 2)] == [("pass", False)] * 2
    with pytest.raises(Fault, match="IREE_REGRESS_CACHE names another folder"):
        result_of(path, iree="3.4.0")


@pytest.mark.parametrize(
    "damaged", [b"", b'{"repro": "a", "tar', bytes(300), b"[]", b"{}"], ids=len
)
def test_a_damaged_result_is_measured_again_and_mended(project, tmp_path, monkeypatch, damaged):
    monkeypatch.setenv("IREE_REGRESS_CACHE", str(tmp_path / "cache"))
    path = project.add("a", "// RUN: false\n")
    result_of(path)
    (entry,) = results_folder().rglob("*.json")
    entry.write_bytes(damaged)
    results = [result_of(path) for _ in range(2)]
    assert [(r.outcome, r.cached) for r in results] == [("check", False), ("check", True)]


@pytest.mark.parametrize("suffix", [".json", ".npz"])
def test_a_file_in_golden_that_is_cut_off_is_named(project, suffix):
    project.borrow("gather/embedding_widened_table")
    (golden,) = project.root.glob(f"golden/gather/*{suffix}")
    golden.write_bytes(golden.read_bytes()[:200])
    ran = project.cli("run", *CPU, with_json=True)
    assert (ran.code, ran.results, str(golden) in ran.err) == (2, [], True)
