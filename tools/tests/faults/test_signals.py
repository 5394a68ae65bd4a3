"""Real signals, to runs and to the compilers that they start."""

import os
import signal
import subprocess
import sys

import pytest
from mishaps import CPU, SIGNALS, Hold, Started, eventually, exit_code_after, statuses

from iree_regress.system.faults import Fault
from support import COMMAND, DOUBLE, FIRST_WITHOUT_GFX940, IDENTITY, LAST_WITH_GFX940, result_of

# Among repros with no record, the longest file starts first.
STARTS_FIRST = f"// {'padding ' * 200}\n{IDENTITY}"


@pytest.fixture
def hold(tmp_path):
    return Hold(tmp_path)


@SIGNALS
def test_during_a_compile(project, hold, tmp_path, number):
    project.add("a_done", STARTS_FIRST)
    project.add("b_held", hold.program)
    (tmp_path / "tmp").mkdir()
    arguments = ("run", *CPU, "-j", 1, "--json", "{json}")
    started = Started(project, *arguments, env={"TMPDIR": str(tmp_path / "tmp")})
    hold.wait_for_compiler()
    eventually(lambda: "a_done" in started.printed(".out"))
    ran = started.stop(number)
    assert ran.code == exit_code_after(number)
    if number != signal.SIGKILL:
        assert (statuses(ran), ran.json["interrupted"]) == ({"a_done": "ok"}, True)
        assert not list((tmp_path / "tmp").iterdir())
    hold.release()
    again = project.cli("run", *CPU, with_json=True)
    assert [(r["status"], r["cached"]) for r in again.results] == [("ok", True), ("ok", False)]


def test_more_signals_do_not_cut_the_clean_up_short(project, hold):
    """The later ones reach a worker's thread, and no time-out comes to end the wait."""
    line = f"// RUN: timeout 3600 iree-compile %s {hold.flags}\n"
    project.add("held", f"// TIMEOUT: 3600\n{line}{IDENTITY}")
    started = Started(project, "run", "--json", "{json}")
    hold.wait_for_compiler()
    ran = started.stop(signal.SIGHUP, signal.SIGINT, signal.SIGTERM)
    assert (ran.code, ran.json["interrupted"], ran.json["faults"]) == (130, True, [])


@SIGNALS
def test_during_a_record(project, hold, number):
    project.add("a_done", STARTS_FIRST)
    project.add("b_held", hold.program.replace("FLAGS", "FLAGS(rocm)"))
    arguments = ("history", "repros", "--iree", "installed", "--record", "-j", 1)
    started = Started(project, *arguments)
    hold.wait_for_compiler()
    assert started.stop(number).code == exit_code_after(number)
    # Half of b_held's results are in, and half a record would pass for a whole one.
    recorded = [path.name for path in project.root.glob("golden/*")]
    assert recorded == ([] if number == signal.SIGKILL else ["a_done.json"])


@SIGNALS
def test_during_a_bisection(project, hold, number):
    lines = f"// FLAGS(iree>=3.3): {hold.flags}\n// RUN: %compile --version | grep -q ' 3.2.0'\n"
    project.add("a", lines + IDENTITY)
    ends = ("--old", LAST_WITH_GFX940, "--new", FIRST_WITHOUT_GFX940)
    arguments = ("bisect", "a", *CPU, *ends, "--stop-at", "release", "-j", 1)
    started = Started(project, *arguments)
    hold.wait_for_compiler()
    assert started.stop(number).code == exit_code_after(number)
    if number == signal.SIGKILL:
        hold.release()
        (change,) = project.cli(*arguments, with_json=True).json["changes"]
        assert (change["before"], change["after"], change["kind"]) == (*ends[1::2], "broke")


def test_a_stopped_probe_stops_git_and_blames_no_commit(project, hold):
    project.add("held", hold.program)
    started = Started(project, "probe", "held", *CPU)
    hold.wait_for_compiler()
    assert started.stop(signal.SIGTERM).code == 130


def test_no_compiler_outlives_a_pytest_that_is_terminated(project, hold):
    project.add("held", hold.program)
    started = Started(project, "repros", *CPU, command=[sys.executable, "-m", "pytest"])
    hold.wait_for_compiler()
    assert started.stop(signal.SIGTERM).code not in (0, 1)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM], ids=lambda n: n.name)
def test_a_compiler_killed_from_outside_is_a_fault_of_its_job_alone(project, hold, number):
    held = project.add("a_held", hold.program)
    project.add("b_fine", IDENTITY)
    arguments = ("history", "repros", *CPU, "--iree", "installed", "--record", "-j", 1)
    started = Started(project, *arguments, "--json", "{json}")
    hold.wait_for_compiler()
    started.program("iree-compile").send_signal(number)
    ran = started.finish()
    assert (ran.code, statuses(ran)) == (2, {"b_fine": "ok"})
    assert f"iree-compile was ended from outside by signal {number}" in ran.err
    assert [path.name for path in project.root.glob("golden/*")] == ["b_fine.json"]
    hold.release()
    assert (result := result_of(held)).outcome == "pass"
    assert not result.cached


@pytest.mark.parametrize(
    "line",
    ["{} | FileCheck %s", "not {}", "not --crash {}", "{} || true", "sh -c 'kill -9 $$' | false"],
)
def test_a_kill_in_a_run_line_is_neither_a_failure_nor_the_one_it_expects(project, line):
    project.write("build/iree-compile", "#!/bin/sh\n").chmod(0o755)
    project.write("build/iree-opt", "#!/bin/sh\nkill -9 $$\n").chmod(0o755)
    checks = "// CHECK: func\n" if "FileCheck" in line else ""
    path = project.add("a", f"// RUN: {line.format('iree-opt %s')}\n{checks}")
    with pytest.raises(Fault, match="ended from outside by signal 9"):
        result_of(path, iree=str(project.root / "build"))


@pytest.mark.parametrize(
    ("linker", "cause"),
    [("#!/bin/sh\nkill -9 $$\n", "was ended from outside"), (None, "could not be started")],
    ids=["killed", "missing"],
)
def test_the_compilers_own_linker(project, monkeypatch, linker, cause):
    if linker:
        project.write("linker", linker).chmod(0o755)
    monkeypatch.setenv("IREE_LLVM_EMBEDDED_LINKER_PATH", str(project.root / "linker"))
    with pytest.raises(Fault, match=f"the linker of iree-compile {cause}: .*linker"):
        result_of(project.add("a", DOUBLE))


def test_a_repro_that_is_edited_while_it_runs_is_neither_cached_nor_recorded(project, hold):
    project.add("a_held", hold.program)
    edited = project.add("b_edited", "// RUN: false\n")
    started = Started(
        project, "history", "repros", *CPU, "--iree", "installed", "--record", "-j", 1
    )
    hold.wait_for_compiler()
    edited.write_text("// RUN: true\n")
    hold.release()
    ran = started.finish()
    assert (ran.code, "b_edited.mlir, or a file that it names, was edited" in ran.err) == (2, True)
    assert not (project.root / "golden/b_edited.json").exists()
    assert result_of(edited).outcome == "pass"


@pytest.mark.parametrize(
    ("command", "line", "code"),
    [
        ("list", "true", 0),
        ("run", "true", 0),
        ("run", "false", 1),
        ("probe", "true", 0),
        ("probe", "false", 125),
    ],
)
def test_a_reader_that_goes_away_changes_neither_exit_code_nor_files(project, command, line, code):
    project.add(
        "a", f"// BUG: error\n// RUN: {line}\n" if command == "probe" else f"// RUN: {line}\n"
    )
    argv = [*COMMAND, command, "a", "--json", "out.json"]
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as closed:
        done = subprocess.run(
            argv, cwd=project.root, stdout=closed, stderr=subprocess.PIPE, text=True
        )
    assert (done.returncode, done.stderr) == (code, "")
    assert '"a"' in (project.root / "out.json").read_text()
