import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack
from textwrap import dedent
from xml.etree import ElementTree

import pytest

from pytest_process import run_pytest
from support import DOUBLE, IDENTITY, Project, reference

OWN_TARGET = """
    def pytest_addoption(parser):
        parser.addoption("--target", choices=["arm", "x86"])
"""
USES_OWN_TARGET = """
    def test_target(request):
        assert request.config.getoption("target") == "arm"
"""
# execnet's own server, on a socket that is bound already.
WORKER = """
    import socket, sys
    from execnet.gateway_base import get_execmodel
    from execnet.script import socketserver
    socketserver.execmodel = get_execmodel("thread")
    socketserver.startserver(socket.socket(fileno=int(sys.argv[1])))
"""
EXPECTED = {
    "build/compiles": ("ok", None),
    "known": ("known", "skipped"),
    "skipped": ("skipped", "skipped"),
    "regressed": ("regressed", "failure"),
    "fixed": ("fixed", "failure"),
    "stale": ("stale", "failure"),
    "malformed": (None, "error"),
}


WITH_PROPERTIES = "--override-ini=junit_family=xunit1"


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A repro of each status, with no conftest.py and no configuration."""
    project = Project(tmp_path_factory.mktemp("a team's corpus"))
    project.add("build/compiles", IDENTITY)
    project.add("known", "// XFAIL: *\n// RUN: false\n")
    project.add("skipped", "// UNSUPPORTED: cpu\n" + IDENTITY)
    project.add("regressed", "// RUN: echo '<script>' >&2; false\n")
    project.add("fixed", "// XFAIL: *\n// RUN: true\n")
    project.add("stale", "no.such_op\n")
    project.add("malformed", "// FLAGS(nowhere): --x\n" + IDENTITY)
    project.add("Inputs/not_a_repro", "// RUN: false\n")
    return project


def verdicts(path):
    found = {}
    for case in ElementTree.parse(path).iter("testcase"):
        name = case.get("classname").removeprefix("repros.").removesuffix(".mlir").replace(".", "/")
        facts = dict(re.findall(r"(\w+)=(.*)", case.findtext("system-out", "")))
        facts |= {fact.get("name"): fact.get("value") for fact in case.iter("property")}
        tags = (child.tag for child in case if child.tag not in ("properties", "system-out"))
        found[name] = (facts.get("status"), next(tags, None))
    return found


def test_run_gives_each_status(mixed, tmp_path):
    assert mixed.cli("run", "--target=cpu", "--junit", tmp_path / "run.xml").code == 2
    assert verdicts(tmp_path / "run.xml") == EXPECTED


@pytest.mark.parametrize("workers", ["0", "2"])
def test_pytest_gives_the_same(mixed, tmp_path, workers):
    junit = f"--junitxml={tmp_path}/p.xml", WITH_PROPERTIES
    ran = run_pytest(mixed.root, "--target", "cpu", "-n", workers, *junit)
    assert verdicts(tmp_path / "p.xml") == EXPECTED, ran.text
    assert "3 failed, 1 passed, 1 skipped, 1 xfailed, 1 error" in ran.out
    failures = ElementTree.parse(tmp_path / "p.xml").iter("failure")
    assert any("<script>" in failure.text for failure in failures)


def test_socket_workers_with_their_own_caches_give_the_same(mixed, tmp_path):
    caches, gateways = [tmp_path / "one", tmp_path / "two"], []
    with ExitStack() as stack:
        for cache in caches:
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            worker = subprocess.Popen(
                [sys.executable, "-c", dedent(WORKER), str(listener.fileno())],
                cwd=mixed.root,
                env=os.environ | {"IREE_REGRESS_CACHE": str(cache)},
                pass_fds=[listener.fileno()],
            )
            stack.enter_context(worker)
            stack.callback(worker.kill)
            gateways.append(f"--tx=socket=127.0.0.1:{listener.getsockname()[1]}//chdir=.")
        junit = f"--junitxml={tmp_path}/p.xml", WITH_PROPERTIES
        ran = run_pytest(mixed.root, "--target=cpu", "--dist=load", *gateways, *junit)
    assert verdicts(tmp_path / "p.xml") == EXPECTED, ran.text
    assert all(list(cache.glob("results/*")) for cache in caches)


def test_a_mistake_in_an_option_is_wrong_use(mixed):
    ran = run_pytest(mixed.root, "--target=tpu")
    assert ran.code == pytest.ExitCode.USAGE_ERROR and "unknown target 'tpu'" in ran.err


def test_a_project_with_no_corpus_is_left_alone(tmp_path):
    """Though it lies in a folder named repros, has one itself, and holds MLIR."""
    project = Project(tmp_path / "repros" / "theirs")
    project.write("pytest.ini", "[pytest]")
    project.write("conftest.py", OWN_TARGET)
    project.write("tests/fixture.mlir", "// RUN: false\n")
    project.write("repros/Inputs/test_theirs.py", USES_OWN_TARGET)
    project.write(
        "tests/test_untouched.py",
        """
        import sys
        def test_untouched(request):
            assert not [name for name in vars(request.config.option) if "iree" in name]
            assert "numpy" not in sys.modules and "iree_regress.evaluation" not in sys.modules
        """,
    )
    ran = run_pytest(project.root, "--target", "arm")
    assert ran.code == 0 and "2 passed" in ran.out, ran.text


def test_a_project_with_a_corpus_keeps_its_own_target_option(project):
    project.write("conftest.py", OWN_TARGET)
    project.write("test_theirs.py", USES_OWN_TARGET)
    project.add("test_compiles", IDENTITY)
    project.add("test_numeric", "// TARGETS: rocm\n" + IDENTITY, "raise SystemExit('not a test')")
    ran = run_pytest(project.root, "--target=arm", "--iree-target=cpu")
    assert ran.code == 0 and "2 passed" in ran.out, ran.text


def test_a_corpus_deep_in_a_project_is_collected(project):
    project.write("test/compiler/iree/repros/fails.mlir", "// RUN: false\n")
    assert "1 failed" in run_pytest(project.root).out


def test_runxfail_fails_on_a_known_bug(mixed):
    ran = run_pytest(mixed.root, "repros/known.mlir", "--runxfail")
    assert ran.code == 1 and "1 failed" in ran.out, ran.text


def test_tags_are_markers_but_never_skip_a_repro(project):
    project.add("tagged", "// TAGS: smoke, in-place, skip, two words, _x\n// RUN: true\n")
    project.add("other", "// RUN: false\n")
    ran = run_pytest(project.root, "-m", "smoke and in-place", "--strict-markers", "-W", "error")
    assert ran.code == 0 and "1 passed, 1 deselected in" in ran.out, ran.text


@pytest.mark.parametrize("option", ["--setup-plan", "--setup-only", "--collect-only"])
def test_a_dry_run_runs_nothing(project, option):
    project.add("a", "// RUN: touch %S/ran\n")
    ran = run_pytest(project.root, option)
    assert ran.code == 0 and not (project.root / "repros/ran").exists(), ran.text


def test_a_folder_toolchain_is_not_taken_for_the_rootdir(project, tmp_path):
    project.write("pytest.ini", "[pytest]\ntestpaths = repros\naddopts = -v")
    project.write("test_not_in_testpaths.py", "def test_it(): assert False")
    project.add("a", "// RUN: iree-compile\n")
    project.write("../build/iree-compile", "#!/bin/sh\n").chmod(0o755)
    project.write("../build/pytest.ini", "[pytest]\naddopts = --their-option")
    project.write("../build/conftest.py", "raise SystemExit('not ours')")
    ran = run_pytest(project.root, "--iree", str(tmp_path / "build"))
    assert ran.code == 0 and f"rootdir: {project.root}\n" in ran.out, ran.text
    assert "PASSED" in ran.out and "1 passed in" in ran.out


@pytest.mark.parametrize(
    "options", ["--target=cpu", "--target=cpu -n1", "--target=rocm --target=rocm:gfx940"]
)
def test_a_run_that_evaluates_nothing_is_not_green(project, options):
    project.add("a", "// UNSUPPORTED: cpu\n" + IDENTITY)
    ran = run_pytest(project.root, *options.split())
    assert ran.code == pytest.ExitCode.USAGE_ERROR and "nothing was evaluated" in ran.text, ran.text


def test_a_result_from_the_emulator_says_so(project):
    project.add("a", DOUBLE, reference("return x + x"))
    ran = run_pytest(project.root, "--target=rocm", "--device=emulator", "-v")
    assert "PASSED (on the emulator)" in ran.out, ran.text
    assert "1 of the results came from the emulator" in ran.out


def test_junit_counts_the_results_from_the_emulator(project):
    project.borrow("gather/embedding_widened_table")
    run_pytest(project.root, "--target=rocm", "--device=emulator", "--junitxml=p.xml")
    junit = ElementTree.parse(project.root / "p.xml")
    assert junit.find(".//testcase/properties") is None  # junit-10.xsd has none there
    counted = junit.find("testsuite/properties/property")
    assert counted.attrib == {"name": "results from the emulator", "value": "1"}


def test_run_and_pytest_collect_the_same(project, tmp_path):
    project.add("good", "// RUN: test -f %S/data.mlirbc\n")
    for name in ("data.mlirbc", "bad.MLIR", "saved.mlir.txt", "old.mlir.orig", "../../far/a.mlir"):
        project.write(f"repros/{name}", "// RUN: false\n")
    links = {"linked": tmp_path / "far", "circle": ".", "gone": "nowhere", "lost.mlir": "nowhere"}
    for name, target in links.items():
        (project.root / "repros" / name).symlink_to(target)
    ran = project.cli("run", with_json=True)
    assert {r["repro"]: r["status"] for r in ran.results} == {"good": "ok", "linked/a": "regressed"}
    assert {f["repro"] for f in ran.json["faults"]} == {"bad", "saved.mlir", "gone", "lost"}
    ran = run_pytest(project.root)
    assert "1 failed, 1 passed, 4 errors" in ran.out, ran.text
