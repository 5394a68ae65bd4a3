"""The path that every GPU takes, on a real Vulkan driver."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from stand_in_gpus import X, add, entry, lavapipe_uri, listing, toolchain_with

from iree_regress.evaluation.evaluate import evaluate
from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.repro.corpus import load_repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version
from support import DOUBLE, IDENTITY, LAST_WITH_GFX940, result_of

LAVAPIPE = "vulkan:lavapipe"
LOOPS = """\
// TIMEOUT: 2
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %true = arith.constant true
  %forever = util.optimization_barrier %true : i1
  cf.br ^again
^again:
  %y = util.optimization_barrier %x : tensor<4xf32>
  cf.cond_br %forever, ^again, ^done
^done:
  return %y : tensor<4xf32>
}
"""


@pytest.fixture(autouse=True)
def uri():
    return lavapipe_uri()


@pytest.mark.parametrize("iree", ["installed", LAST_WITH_GFX940])
def test_right_values_pass_and_wrong_ones_do_not(project, iree):
    """The older release neither lists lavapipe nor has a name for it."""
    add(project, "right", DOUBLE, X + X)
    add(project, "wrong", DOUBLE, X * X)
    ran = project.cli("run", "--target", "vulkan", "--iree", iree, "-j", 2, with_json=True)
    assert ran.code == 1
    assert [(r["repro"], r["target"], r["outcome"], r["ran"]) for r in ran.results] == [
        ("right", LAVAPIPE, "pass", True),
        ("wrong", LAVAPIPE, "wrong", True),
    ]
    script = Path(ran.results[1]["kept"], "reproducer/repro.sh")
    assert str(script) in ran.out and "--device=vulkan" in script.read_text()


def test_arguments_are_read_back_from_two_logical_devices(project):
    kept = result_of(project.borrow("multi_device/sharded_cache_update"), LAVAPIPE)
    assert (kept.outcome, kept.ran) == ("pass", True)
    control = project.borrow("multi_device/sharded_cache_update_lost")
    lines = control.read_text().splitlines(keepends=True)
    control.write_text("".join(line for line in lines if "// EXPECT" not in line))
    lost = result_of(control, LAVAPIPE)
    assert (lost.outcome, lost.failing[0], lost.ran) == ("wrong", "argument 1", True)


@pytest.mark.parametrize(
    ("env", "target", "reason"),
    [
        ({"LP_NATIVE_VECTOR_WIDTH": "128"}, LAVAPIPE, "128 bits"),
        ({}, "vulkan:rdna3", "lavapipe: llvmpipe"),
        ({"VK_ICD_FILENAMES": os.devnull}, LAVAPIPE, "vulkan driver"),
    ],
    ids=["narrower subgroups", "another chip", "broken driver"],
)
def test_a_run_is_not_claimed_on_the_wrong_device(project, monkeypatch, env, target, reason):
    path = add(project, "wrong", IDENTITY, X + 1)
    assert result_of(path, LAVAPIPE).outcome == "wrong"  # and that is in the cache now
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    result = result_of(path, target)
    if result.ran and target != LAVAPIPE:
        pytest.skip("this machine has such a GPU")
    assert (result.outcome, result.ran, result.cached) == ("pass", False, False)
    assert reason in result.not_run


def test_a_result_that_was_not_run_is_not_recalled_where_there_is_a_device(project, uri):
    add(project, "wrong", IDENTITY, X + 1)
    arguments = ["run", "--target", LAVAPIPE, "--device"]
    assert project.cli(*arguments, "none").code == 0
    assert project.cli(*arguments, uri, "--require-run", "vulkan").code == 1


def test_pytest_takes_the_same_options(project):
    add(project, "same", IDENTITY, X)
    argv = [sys.executable, "-m", "pytest", "repros", f"--target={LAVAPIPE}", "--device=none"]
    done = subprocess.run(
        [*argv, "--require-run=vulkan"], cwd=project.root, capture_output=True, text=True
    )
    assert "1 error" in done.stdout
    assert "is required to run" in done.stdout


def test_a_module_that_hangs_is_ended(project):
    result = result_of(add(project, "loops", LOOPS, X), LAVAPIPE)
    assert (result.outcome, result.ran) == ("run-error", False)
    assert "iree-run-module timed out" in result.diagnosis
    assert not [p for p in psutil.Process().children(True) if p.name() == "iree-run-module"]


def test_workers_share_the_gpus_one_module_at_a_time(project, uri):
    name = "name: llvmpipe (LLVM 15.0.6, 256 bits)"
    script = f"""
{listing("vulkan", entry("vulkan://GPU-0a", "", name), entry("vulkan://GPU-0b", "", name))}
case "$1" in --device=*)
  busy="$here/${{1: -2}}"; shift
  mkdir "$busy" || touch "$here/overlap"
  case "$*" in *driver.vmfb*) basename "$busy" >> "$here/log"; sleep 1;; esac
  "$real" --device={uri} "$@"; status=$?
  rmdir "$busy"; exit $status
esac"""
    folder = toolchain_with(project.root / "iree", script)
    for n in range(4):
        add(project, f"same{n}", IDENTITY, X)
    gpus = ["--device=vulkan://0", "--device=vulkan://1"]
    ran = project.cli("run", "--target", LAVAPIPE, "--iree", folder, "-j4", *gpus, with_json=True)
    assert [result["ran"] for result in ran.results] == [True] * 4
    assert len((folder / "log").read_text().split()) == 4
    assert not (folder / "overlap").exists()


def test_a_gpu_that_breaks_during_the_run_is_a_fault_and_no_outcome(project):
    script = """
case "$*" in *driver.vmfb*) touch "$here/lost";; esac
if [ -e "$here/lost" ]; then echo 'a.c:1: INTERNAL; VK_ERROR_DEVICE_LOST' >&2; exit 1; fi"""
    folder = toolchain_with(project.root / "iree", script)
    with pytest.raises(Fault, match=r"has stopped working.*VK_ERROR_DEVICE_LOST"):
        result_of(add(project, "same", IDENTITY, X), LAVAPIPE, str(folder))


@pytest.mark.parametrize(("version", "outcome"), [("99.0.0", "run-error"), ("3.0.0", "pass")])
def test_a_newer_iree_that_can_run_nothing_is_not_taken_for_a_broken_gpu(project, version, outcome):
    script = "case \"$1\" in --device=*) echo 'a.c:1: INTERNAL; no good' >&2; exit 1;; esac"
    toolchain = Toolchain.folder(toolchain_with(project.root / "iree", script))
    toolchain.version = Version.parse(version)
    repro = load_repro(add(project, "same", IDENTITY, X))
    with Session(devices=DeviceChoice()) as session:
        result = evaluate(repro, Target.parse(LAVAPIPE), toolchain, (), session)
    assert (result.outcome, result.ran) == (outcome, False)
    assert "no good" in result.diagnosis + result.not_run


def test_doctor_says_what_runs_and_why_not(project, uri):
    targets = ["--target", LAVAPIPE, "--target", "vulkan:rdna3"]
    ran = project.cli("doctor", *targets, "--device", uri)
    assert ran.code == 0
    assert f"runs right on {uri} (lavapipe: llvmpipe" in ran.out
    assert "is not run: no vulkan:rdna3 device, only lavapipe" in ran.out
