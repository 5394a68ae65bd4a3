"""`export --as issue`, and the script in a finding's folder."""

import os
import re
import subprocess

import pytest

from benchmarks.exports import bare_environment, case_of, miss_of_issue, run, run_script
from iree_regress.exporting.folder import deliver
from iree_regress.repro.corpus import load_repro
from iree_regress.system.faults import Fault
from support import DOUBLE, IDENTITY, LAST_WITH_GFX940, ROOT, reference

DIVIDES = DOUBLE.replace("addf", "divf")
SCALARS = """\
func.func @main(%n: i64, %x: f32) -> (i64, f32) {
  %m = arith.addi %n, %n : i64
  return %m, %x : i64, f32
}
"""
SCALAR_INPUTS = "torch.tensor(2**60), torch.tensor(-1.5)"
# A program, its reference, and what the script says.
WRONG = {
    "nan": (
        DIVIDES,
        reference("return torch.ones(4)", "torch.tensor([1.0, 0.0, 3.0, 4.0])"),
        "element 1 is nan, expected 1",
    ),
    "bf16": (
        IDENTITY.replace("f32", "bf16"),
        reference("return x.abs()", "torch.tensor([1.0, -2.5, 3.0, 4.0]).bfloat16()"),
        "element 1 is -2.5, expected 2.5",
    ),
    "scalar": (
        SCALARS,
        reference("return 2 * n + 1, x", SCALAR_INPUTS, "n, x"),
        f"is {2**61}, expected {2**61 + 1}",
    ),
    "argument_on_two_devices": (
        "// DEVICES: 2\n"
        + IDENTITY.replace(
            "%x: tensor<4xf32>",
            "%x: tensor<4xf32> {iree.abi.affinity = #hal.device.promise<@__device_1>}",
        ),
        reference("return x.neg_().neg()"),
        "argument 0: 4 of 4 elements differ",
    ),
}


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("in_place/i64_fill_offset_twice", "cpu"),
        ("quantization/fp8_scalar_widening_crashes", "rocm"),
    ],
)
def test_the_script_fails_on_the_bad_release_and_passes_on_the_good(name, target, tmp_path):
    case = case_of(load_repro(ROOT / "repros" / f"{name}.mlir"), (target,))
    folder = tmp_path / "an issue"
    assert miss_of_issue(case, folder) == ""
    issue = (folder / "issue.md").read_text()
    assert f"IREE {case.bad.version}, commit " in issue
    assert "The bug shows on " in issue
    assert not re.search("// (BUG|TAGS|ISSUE)", (folder / "program.mlir").read_text())


@pytest.mark.parametrize("name", WRONG)
def test_each_kind_of_wrong_value_fails_the_script(project, name):
    program, torch_code, words = WRONG[name]
    ran = project.cli("export", project.add(name, program, torch_code), "--as=issue", "-o", "out")
    assert ran.code == 0, ran.text
    status, said = run_script(project.root / "out", "installed")
    assert (status, words in said) == (1, True), said


def test_an_unrelated_failure_is_not_the_bug_and_nothing_leaks(project):
    secret = "s3cr3t-t0ken-value"
    text = f"// It's <b>`$(touch taken)`</b> {secret}.\n// FLAGS: --iree-opt-level=O2\n"
    text += f"// RUN: grep -q absent %S/Inputs/notes.txt\n// ISSUE: https://u:{secret}@a.test/1\n"
    project.write("repros/Inputs/notes.txt", "present\n")
    path = project.add("checks", text + IDENTITY)
    ran = project.cli("export", path, "--as=issue", "-o", "out", env={"SOME_TOKEN": secret})
    assert ran.code == 0, ran.text
    folder = project.root / "out"
    for file in filter(os.path.isfile, folder.rglob("*")):
        assert not re.search(rf"{secret}|{project.root}|/tmp/|site-packages", file.read_text())
    assert "&lt;b&gt;" in (folder / "issue.md").read_text().partition("```")[0]
    assert run_script(folder, "installed")[0] == 1
    (folder / "Inputs" / "notes.txt").write_text("absent\n")
    assert run_script(folder, "installed")[0] == 0
    env = bare_environment("installed", project.root)
    os.unlink(f"{env['PATH']}/iree-compile")
    assert run("bash", folder / "repro.sh", env=env)[0] == 125
    assert not list(project.root.rglob("taken"))


def test_a_failure_on_the_emulator_says_so_and_a_missing_gpu_is_not_the_bug(project):
    path = project.add("wrong", DOUBLE, reference("return 3 * x"))
    options = ["--target=rocm", "--device=emulator"]
    ran = project.cli("export", path, "--as=issue", "-o", "out", *options)
    assert ran.code == 0, ran.text
    assert "on an emulator of the MI300" in (project.root / "out/issue.md").read_text()
    assert "--device=hip " in (project.root / "out/repro.sh").read_text()
    env = bare_environment("installed", project.root) | {"IREE_HIP_DYLIB_PATH": "file:/dev/null"}
    assert run("bash", project.root / "out/repro.sh", env=env)[0] == 125


def test_a_repro_that_passes_names_the_release_to_export(project):
    path = project.borrow("in_place/i64_fill_offset_twice")
    ran = project.cli("export", path, "--as=issue", "--target=cpu", "-o", "out")
    assert (ran.code, "--iree 20240410.859 --target cpu" in ran.err) == (2, True), ran.text
    assert not (project.root / "out").exists()


def test_only_an_earlier_exports_unedited_files_are_replaced(tmp_path):
    made, folder = tmp_path / "made", tmp_path / "out"
    made.mkdir()
    for name in ("issue.md", "repro.sh", "input-0.npy"):
        (made / name).write_text("first")
    deliver(made, folder)
    (folder / "notes.txt").write_text("mine")
    (made / "input-0.npy").unlink()
    (made / "issue.md").write_text("second")
    deliver(made, folder)
    assert sorted(os.listdir(folder)) == ["SHA256SUMS", "issue.md", "notes.txt", "repro.sh"]
    (folder / "repro.sh").write_text("edited")
    (made / "issue.md").write_text("third")
    with pytest.raises(Fault, match=r"repro\.sh is in the way"):
        deliver(made, folder)
    assert [(folder / n).read_text() for n in ("issue.md", "repro.sh")] == ["second", "edited"]


def test_a_finding_has_a_command_that_fails_an_issue_and_a_report_without_our_paths(project):
    url = "https://github.com/iree-org/iree/issues/1"
    project.add("area/wrong", f"// ISSUE: {url}\n{IDENTITY}", reference("return x + 1"))
    checks = "// RUN: FileCheck %s --input-file=%{ir:flow}\n// CHECK: absent\n"
    project.add("area/check", checks + IDENTITY)
    ran = project.cli("run", "--target=cpu", "--export-issues=issues", with_json=True)
    wrong = next(row for row in ran.results if row["outcome"] == "wrong")
    done = subprocess.run(wrong["commands"][-1], shell=True, capture_output=True, text=True)
    assert (done.returncode, "result 0: 4 of 4 elements differ" in done.stdout) == (1, True)
    assert os.path.exists(f"{wrong['kept']}/reproducer/expected-result-0.npy")
    assert len(list(project.root.glob("issues/*/issue.md"))) == 2, ran.text
    (project.root / "output.json").rename(project.root / "night.json")
    project.cli("report", "night.json", "--markdown=night.md", "--html=night.html")
    for text in ((project.root / f"night.{suffix}").read_text() for suffix in ("md", "html")):
        assert url in text
        assert "repros/area/wrong.mlir -o module.vmfb" in text
        assert not re.search(f"{project.root}|/tmp/|site-packages|/usr/", text)
    summary = (project.root / "night.md").read_text()
    commands = next(block for block in summary.split("```") if "FileCheck" in block)
    env = bare_environment("installed", project.root)
    script = f"cd '{project.root}'; set -e; {commands.removeprefix('text').strip()}"
    status, said = run("bash", "-c", script, env=env)
    assert (status, "CHECK: expected string not found" in said) == (1, True), said


def test_the_script_has_each_releases_spelling_and_measures_a_limit(project):
    rule = '[[respelling]]\nname = "a"\nwhen = "iree<3.3"\npattern = "addf"\nreplacement = "mulf"\n'
    project.write("respellings.toml", rule)
    path = project.add("limit", f"// LIMIT: registers <= 1\n{DOUBLE}")
    options = ["--target=rocm", "--device=none"]
    ran = project.cli("export", path, "--as=issue", "-o", "out", *options)
    assert ran.code == 0, ran.text
    folder = project.root / "out"
    assert "addf" in (folder / "program.mlir").read_text()
    status, said = run_script(folder, LAST_WITH_GFX940)
    assert (status, "the limit is 1" in said) == (1, True), said
    assert "mulf" in (folder / "repro.out/program.mlir").read_text()
    script = folder / "repro.sh"
    script.write_text(script.read_text().replace("limit registers 1", "limit registers 64"))
    assert run_script(folder, "installed")[0] == 0
