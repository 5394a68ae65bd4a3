"""What people type wrongly, and how their editors and folders treat what they type rightly."""

import os
import re
import shutil

import pytest
from mishaps import CPU, statuses

from iree_regress.repro.repro import Repro
from iree_regress.running.suites import load_suite
from iree_regress.system.faults import Fault
from iree_regress.toolchain.toolchain import Toolchain
from support import DOUBLE, IDENTITY, result_of

AWKWARD = 'it\'s "$HOME" größe'
SAVED = {
    "crlf and bom": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "blanks": lambda text: re.sub("  (  )?", "\t", text).replace("\n", " \t\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}
saved_forms = pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        (["--iree", "3,2"], {}, "--iree 3,2: not a folder, a version"),
        (["--target", "rocm:gfx9422"], {}, "gfx9422"),
        (["--target", "gpu"], {}, "gpu"),
        (["--flag=--iree-opt-levle=O3"], {}, "no toolchain of this run takes the flag"),
        (["--flag=--iree-opt-level=O9"], {}, "no toolchain of this run takes the flag"),
        ([], {"IREE_REGRESS_MEMORY_LIMIT": "lots"}, "IREE_REGRESS_MEMORY_LIMIT: 'lots' is not"),
    ],
    ids=str,
)
def test_an_unknown_name_is_wrong_use(project, arguments, env, cause):
    project.add("a", IDENTITY)
    ran = project.cli("run", *arguments, env=env, with_json=True)
    assert (ran.code, ran.results, cause in ran.err) == (2, [], True), ran.text


CHECKED = "// RUN: FileCheck %s --check-prefixes=CHECK,IR --input-file=%{ir:abi}\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("// CHECK hal.tensor.import", "a colon must follow CHECK"),
        ("// CHECK : hal.tensor.import", "a colon must follow CHECK"),
        ("// CHECK NEXT: x", "a colon must follow CHECK"),
        ("// IR-NOT arith.mulf", "a colon must follow IR-NOT"),
        ("// CHECK-NXT: x", "write '// CHECK-NEXT: ...'"),
        ("// CHECK_DAG: x", "write '// CHECK-DAG: ...'"),
        ("// CHEKC: x", "write '// CHECK: ...'"),
        ("// check-not: x", "write '// CHECK-NOT: ...'"),
        ("// CHECK-AMDGPU-ISA: x", "no RUN line names it"),
        ("// CHECK(rocm): x", "use --check-prefix"),
    ],
)
def test_a_check_that_filecheck_would_pass_over(project, line, cause):
    with pytest.raises(Fault, match=rf"a\.mlir:2: .*{re.escape(cause)}"):
        Repro.load(project.add("a", f"{CHECKED}{line}\n"))


def test_checks_that_no_filecheck_reads(project):
    with pytest.raises(Fault, match="no RUN line calls FileCheck"):
        Repro.load(project.add("a", "// RUN: cat %{ir:abi}\n// CHECK: x\n"))


@pytest.mark.parametrize(
    "line",
    [
        "// CHECK-COUNT-12: x",
        "// IR-SAME{LITERAL}: [[1]]",
        "// CHECK-EMPTY:",
        "// Check that it folds.",
        "// CHECK lines pin the layout.",
        "// IR is dumped once.",
        "// Checked: twice",
    ],
)
def test_sound_checks_and_prose_are_no_typos(project, line):
    assert len(Repro.load(project.add("a", f"{CHECKED}{line}\n")).directives) == 1


@saved_forms
def test_a_saved_repro_and_reference_keep_their_record_and_values(project, save):
    path = project.borrow("gather/embedding_widened_table")
    for file, comment in ((path, "// Größe ≤ 表"), (path.with_suffix(".py"), "# Größe ≤ 表")):
        file.write_bytes(save(f"{comment}\n{file.read_text()}"))
    assert project.cli("lint").code == 0
    result = result_of(path)
    assert (result.outcome, result.ran) == ("pass", True)


@saved_forms
def test_a_saved_suite(project, save):
    text = '# Größe\ntargets = [\n  "cpu",\n]\n[[lane]]\nflags = ["--x"]\n'
    clean, other = (project.write(f"suites/{name}.toml", text) for name in ("clean", "other"))
    other.write_bytes(save(text))
    assert load_suite(str(other)).lanes == load_suite(str(clean)).lanes


def test_a_saved_report(project):
    text = f"# Größe crashes\n\n```mlir\n{DOUBLE}```\n\n```\niree-compile a.mlir \\\n  --iree-opt-level=O3 \\\n  --iree-hal-target-backends=rocm\n```\n"
    path = project.write(f"{AWKWARD}/report.md", text)
    clean = project.cli("add", path, "--dry-run", "--iree", "installed")
    assert (clean.code, "--iree-opt-level=O3" in clean.out) == (0, True)
    path.write_bytes(SAVED["crlf and bom"](SAVED["blanks"](text).decode()))
    assert project.cli("add", path, "--dry-run", "--iree", "installed").out == clean.out


def test_awkward_paths_for_the_corpus_the_toolchain_tmpdir_and_the_cache(project):
    """IREE starts its linker through a shell, with no quotes."""
    home = project.root / AWKWARD
    head = (
        "// RUN: %compile %s -o %t\n// RUN: FileCheck %s --input-file=%{ir:abi}\n// CHECK: @main\n"
    )
    project.write(f"{AWKWARD}/repros/{AWKWARD}.mlir", head + DOUBLE)
    libraries = Toolchain.installed().local.compiler.parent
    shutil.copytree(libraries, home / "build")
    env = {"TMPDIR": str(home), "IREE_REGRESS_CACHE": str(home / "cache")}
    ran = project.cli("run", home, "--iree", home / "build", env=env, with_json=True)
    shutil.rmtree(home / "build")
    assert (ran.code, len(ran.results), statuses(ran)) == (0, 2, {AWKWARD: "ok"}), ran.text


def test_a_file_name_that_is_not_utf_8(project):
    name = os.fsdecode("größe".encode("latin-1"))
    project.add(name, "// RUN: test -f %s\n")
    for cached in (False, True):
        ran = project.cli("run", *CPU, env={"PYTHONIOENCODING": "utf-8"}, with_json=True)
        assert (ran.code, statuses(ran), ran.results[0]["cached"]) == (0, {name: "ok"}, cached)
    results = (project.root / "output.json").rename(project.root / "results.json")
    assert project.cli("report", results, "--html", "report.html").code == 0
