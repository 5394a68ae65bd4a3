"""rocm through the commands, on a machine with no MI300."""

import json
import shutil
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest
from stand_in_gpus import X, add, skip_beside_a_real, toolchain_with

from support import DOUBLE, LAST_WITH_GFX940, result_of

S_BARRIER, S_NOP, S_ENDPGM, NO_INSTRUCTION = "00008abf", "000080bf", "000081bf", "0000ffbf"
ROWS = (np.arange(2 * 4096, dtype=np.float32) % 13).reshape(2, 4096)
ROW_SUMS = """\
func.func @main(%rows: tensor<2x4096xf32>) -> tensor<2xf32> {
  %zeros = arith.constant dense<0.0> : tensor<2xf32>
  %sums = linalg.reduce { arith.addf } ins(%rows : tensor<2x4096xf32>) outs(%zeros : tensor<2xf32>) dimensions = [1]
  return %sums : tensor<2xf32>
}
"""


@pytest.fixture(autouse=True)
def no_gpu():
    skip_beside_a_real("hip")


def patched(program, old, new):
    """The RUN line changes an instruction in the module, as a miscompile would."""
    edit = f"p = Path(sys.argv[1]); d = p.read_bytes(); old, new = map(bytes.fromhex, ['{old}', '{new}']); assert old in d; p.write_bytes(d.replace(old, new))"
    return (
        "// FLAGS: --iree-vm-emit-polyglot-zip=false\n"
        f'// RUN: %python -c "import sys; from pathlib import Path; {edit}" %vmfb\n{program}'
    )


@pytest.mark.parametrize(("iree", "chip"), [("installed", "gfx942"), (LAST_WITH_GFX940, "gfx940")])
def test_values_are_compared_and_every_output_names_the_emulator(project, iree, chip):
    add(project, "right", DOUBLE, X + X)
    add(project, "wrong", DOUBLE, X * X)
    ran = project.cli("run", "--target=rocm", "--iree", iree, "--junit=j.xml", with_json=True)
    assert [(r["target"], r["outcome"], r["ran"], r["ran_on"]) for r in ran.results] == [
        (f"rocm:{chip}", "pass", True, "emulator"),
        (f"rocm:{chip}", "wrong", True, "emulator"),
    ]
    assert all(result["metrics"]["instructions"] > 0 for result in ran.results)
    assert all("emulator" in line for line in ran.out.splitlines() if f"[rocm:{chip}" in line)
    assert "emulator" in ElementTree.parse(project.root / "j.xml").find(".//failure").text


def test_the_shard_that_loses_its_update_goes_wrong_on_two_devices(project):
    project.borrow("multi_device/sharded_cache_update")
    control = project.borrow("multi_device/sharded_cache_update_lost")
    control.write_text(control.read_text().replace("// EXPECT", "// BUG"))
    lost = result_of(control, "rocm")
    assert (lost.outcome, lost.failing[0], lost.ran_on) == ("wrong", "argument 1", "emulator")


def test_a_missing_barrier_is_wrong_and_is_called_a_race(project):
    sums = ROWS.sum(axis=1)
    assert result_of(add(project, "whole", ROW_SUMS, sums, ROWS), "rocm").outcome == "pass"
    racy = add(project, "racy", patched(ROW_SUMS, S_BARRIER, S_NOP), sums, ROWS)
    result = result_of(racy, "rocm")
    assert (result.outcome, "a race" in result.diagnosis) == ("wrong", True)


def test_an_instruction_that_it_lacks_is_not_run_and_only_a_fault_where_required(project):
    add(project, "a", patched(DOUBLE, S_ENDPGM, NO_INSTRUCTION), X * X)
    ran = project.cli("run", "--target=rocm", "--device=emulator", with_json=True)
    (result,) = ran.results
    assert (ran.code, result["outcome"], result["ran"], result["ran_on"]) == (0, "pass", False, "")
    assert "the emulator cannot run this" in result["not_run"]
    required = project.cli("run", "--target=rocm", "--device=emulator", "--require-run=rocm")
    assert (required.code, "the emulator cannot run this" in required.err) == (2, True)


@pytest.mark.parametrize(
    ("options", "code", "ran_on"),
    [(["--device=none"], 0, [""]), (["--require-run=rocm"], 2, []), (["--require-run=rocm", "--device=emulator"], 1, ["emulator"])],
)  # fmt: skip
def test_it_is_no_device(project, options, code, ran_on):
    add(project, "wrong", DOUBLE, X * X)
    ran = project.cli("run", "--target=rocm", *options, with_json=True)
    assert (ran.code, [result["ran_on"] for result in ran.results]) == (code, ran_on)


def test_a_runtime_that_it_cannot_serve_is_not_blamed(project):
    script = (
        "case \"$1\" in --device=hip*) echo 'a.c:1: UNAVAILABLE; no hipNewThing' >&2; exit 1;; esac"
    )
    folder = toolchain_with(project.root / "iree", script)
    result = result_of(add(project, "a", DOUBLE, X + X), "rocm", str(folder))
    assert (result.outcome, result.ran, "hipNewThing" in result.not_run) == ("pass", False, True)


def test_where_it_cannot_be_built_all_else_works_and_says_why(project, tmp_path):
    add(project, "a", DOUBLE, X + X)
    (tools := tmp_path / "bin").mkdir()
    (tools / "bash").symlink_to(shutil.which("bash"))
    env = {"IREE_REGRESS_CACHE": str(tmp_path / "empty"), "PATH": str(tools), "CXX": "", "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tools)}  # fmt: skip
    ran = project.cli("run", env=env, with_json=True)
    assert (ran.code, [result["ran_on"] for result in ran.results]) == (0, ["cpu", ""])
    assert "no C++ compiler" in ran.results[1]["not_run"]
    assert "no C++ compiler" in ran.out
    assert "no C++ compiler" in project.cli("doctor", "--target=rocm", env=env).out


def test_a_record_says_what_it_ran_on_and_keeps_it(project):
    add(project, "a", "// BUG: wrong: result 0\n" + DOUBLE, X * X)
    record = ["history", "a", "--target=rocm", "--iree=installed", "--record"]
    assert "emulator" in project.cli(*record).out
    project.cli(*record, "--device=none")
    (entry,) = json.loads((project.root / "golden/a.json").read_text())["entries"]
    assert (entry["outcome"], entry["ran"], entry["ran_on"]) == ("wrong", True, "emulator")
    assert project.cli("probe", "a", "--target=rocm").code == 1
