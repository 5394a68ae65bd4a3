"""Compilers that take too much, machines that give too little, and runs that compete."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from mishaps import CPU, Started, build_that, eventually, is_alive, statuses

from iree_regress.system.locks import locked
from support import COMMAND, DOUBLE, IDENTITY, result_of

EATS_MEMORY = (
    f"exec {sys.executable} -c 'import time; kept = b\"x\" * 600_000_000; time.sleep(600)'"
)


@pytest.mark.parametrize(
    ("misbehaviour", "setting", "cap", "cause"),
    [
        ("exec yes >&2", "OUTPUT_LIMIT", "50MB", "printed more than 50,000,000 bytes"),
        (EATS_MEMORY, "MEMORY_LIMIT", "500MB", "took more than 500,000,000 bytes of memory"),
    ],
    ids=["output", "memory"],
)
def test_a_compiler_past_a_cap_is_ended_and_the_rest_goes_on(
    project, misbehaviour, setting, cap, cause
):
    project.add("bad", IDENTITY)
    project.add("good", IDENTITY)
    arguments = ("run", *CPU, "-j", 1, "--iree", build_that(project, misbehaviour))
    ran = project.cli(*arguments, env={f"IREE_REGRESS_{setting}": cap}, with_json=True)
    assert (ran.code, statuses(ran)) == (2, {"good": "ok"})
    assert f"{cause} and was ended; IREE_REGRESS_{setting} sets this cap" in ran.err


# Folding the update asks for 8 bytes an element, at once.
ASKS_FOR_32_GB = """\
func.func @main() -> tensor<4000000000xf32> {
  %at = arith.constant 0 : index
  %one = arith.constant dense<1.0> : tensor<1xf32>
  %zeros = arith.constant dense<0.0> : tensor<4000000000xf32>
  %updated = flow.tensor.update %one, %zeros[%at] : tensor<1xf32> -> %zeros as tensor<4000000000xf32>
  return %updated : tensor<4000000000xf32>
}
"""


@pytest.mark.parametrize("compiler", ["real", "stand-in"])
def test_one_allocation_larger_than_the_machine_is_a_crash_unless_memory_is_limited(
    project, compiler
):
    overcommit = Path("/proc/sys/vm/overcommit_memory")
    if not overcommit.exists() or overcommit.read_text().strip() != "0":
        pytest.skip("it needs Linux's default rule for granting memory")
    if compiler == "real" and psutil.virtual_memory().total + psutil.swap_memory().total > 31e9:
        pytest.skip("this machine would grant it")
    project.add("bad", ASKS_FOR_32_GB)
    dies = "echo 'LLVM ERROR: out of memory' >&2; kill -ABRT $$"
    iree = "installed" if compiler == "real" else build_that(project, dies)
    arguments = ("run", *CPU, "--iree", iree, "--no-cache")
    ran = project.cli(*arguments, with_json=True)
    assert (ran.code, [result["outcome"] for result in ran.results]) == (1, ["crash"])
    assert "LLVM ERROR: out of memory" in ran.results[0]["diagnosis"]
    with_ulimit = ["sh", "-c", 'ulimit -v 16000000; exec "$@"', "sh", *COMMAND]
    limited = Started(project, *arguments, command=with_ulimit).finish()
    assert (limited.code, "this machine, not IREE" in limited.err) == (2, True), limited.text


def test_a_flood_below_the_cap_keeps_its_verdict_and_its_last_words(project):
    flood = "yes | head -c 50000000 >&2; echo 'error: the cause' >&2; exit 1"
    build = build_that(project, flood)
    result = result_of(project.add("bad", "// BUG: error: the cause\n" + IDENTITY), iree=str(build))
    assert (result.outcome, result.reproduced) == ("error", True)
    assert len(result.diagnosis) <= 4000


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="it pins processes to one core")
def test_a_compile_that_has_to_share_its_core_is_no_hang(project):
    timeout = round(3 * result_of(project.add("alone", DOUBLE)).metrics["compile-seconds"], 2)
    path = project.add("crowded", f"// TIMEOUT: {timeout}\n{DOUBLE}")
    cores = os.sched_getaffinity(0)
    with ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        for _ in range(7):
            # It ends by itself too, should this process be killed.
            spin = f"while kill -0 {os.getpid()}; do :; done"
            rival = stack.enter_context(
                subprocess.Popen(["sh", "-c", spin], start_new_session=True)
            )
            stack.callback(rival.kill)
        result = result_of(path)
    assert (result.outcome, result.seconds > timeout) == ("pass", True)


def test_a_compiler_that_is_stopped_for_a_while_is_no_hang(project):
    project.add("bad", "// TIMEOUT: 1\n" + IDENTITY)
    build = build_that(project, f"touch {project.root}/stopping; kill -STOP $$")
    started = Started(project, "run", *CPU, "--iree", build, "--json", "{json}")
    eventually((project.root / "stopping").exists)
    (compiler,) = eventually(lambda: [p for p in started.descendants() if p.status() == "stopped"])
    time.sleep(3.5)
    assert is_alive(compiler)
    compiler.send_signal(signal.SIGCONT)
    assert statuses(started.finish()) == {"bad": "ok"}


def test_a_time_out_that_does_not_come_again_is_no_hang(project):
    build = build_that(project, f"mkdir {project.root}/once 2> /dev/null && exec sleep 600")
    result = result_of(project.add("bad", "// TIMEOUT: 1\n" + IDENTITY), iree=str(build))
    assert (result.outcome, (project.root / "once").exists()) == ("pass", True)


def test_two_records_at_once_keep_each_others_entries(project):
    project.add("a", IDENTITY)
    arguments = ("history", "a", "--iree", "installed", "--record", "--target")
    # Both have read the record, and wait to write it.
    with locked(project.root / "repros"):
        runs = [Started(project, *arguments, target) for target in ("cpu", "rocm")]
        eventually(lambda: all("a on " in run.printed(".out") for run in runs))
        assert not (project.root / "golden/a.json").exists()
    assert [run.finish().code for run in runs] == [0, 0]
    entries = json.loads((project.root / "golden/a.json").read_text())["entries"]
    assert [entry["target"] for entry in entries] == ["cpu", "rocm"]
