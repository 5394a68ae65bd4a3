"""Compilers that take too much, machines that give too little, and runs that compete."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from mishaps import CPU, Started, build_that, eventually, is_alive, statuses

from iree_regress.system.locks import locked
from support import DOUBLE, IDENTITY, result_of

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
