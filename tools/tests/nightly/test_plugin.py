import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from textwrap import dedent
from xml.etree import ElementTree

import pytest
from pytest_process import run_pytest

from support import IDENTITY, Project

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
        status = next(
            (p.get("value") for p in case.iter("property") if p.get("name") == "status"), None
        )
        found[name] = (status, next((c.tag for c in case if c.tag != "properties"), None))
    return found


def test_run_gives_each_status(mixed, tmp_path):
    assert mixed.cli("run", "--target=cpu", "--junit", tmp_path / "run.xml").code == 2
    assert verdicts(tmp_path / "run.xml") == EXPECTED


@pytest.mark.parametrize("workers", ["0", "2"])
def test_pytest_gives_the_same(mixed, tmp_path, workers):
    ran = run_pytest(mixed.root, "--target", "cpu", "-n", workers, f"--junitxml={tmp_path}/p.xml")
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
        junit = f"--junitxml={tmp_path}/p.xml"
        ran = run_pytest(mixed.root, "--target=cpu", "--dist=load", *gateways, junit)
    assert verdicts(tmp_path / "p.xml") == EXPECTED, ran.text
    assert all(list(cache.glob("results/*")) for cache in caches)


def test_a_slip_in_an_option_is_wrong_use(mixed):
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
