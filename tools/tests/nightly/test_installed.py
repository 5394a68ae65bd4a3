"""The package as another team gets it."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

from iree_regress.system.files import file_digest
from support import COMMAND, ROOT

EMBEDDING = "gather/embedding_widened_table"


def test_the_wheel_runs_its_corpus_from_an_empty_folder(tmp_path):
    site, empty = tmp_path / "site", tmp_path / "empty"
    empty.mkdir()
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", site, ROOT], check=True)

    def contents():
        return {path: file_digest(path) for path in site.rglob("*") if path.is_file()}

    def installed(*arguments):
        env = os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.run([*COMMAND, *arguments], cwd=empty, env=env).returncode

    before = contents()
    assert (
        installed("run", EMBEDDING, "--device=emulator", "--require-run=rocm", "--json=r.json") == 0
    )
    assert str(site / "iree_regress/bundled/repros") in (empty / "r.json").read_text()
    assert installed("report", "r.json", "--html=r.html") == 0
    assert "exceeded stack allocation limit" in (empty / "r.html").read_text()
    assert contents() == before


def test_the_shell_completes_options(project):
    words = {"COMP_WORDS": "iree-regress run --sh", "COMP_CWORD": "2"}
    assert (
        project.cli(env=words | {"_IREE_REGRESS_COMPLETE": "bash_complete"}).out
        == "plain,--shard\n"
    )


def on_a_terminal(project, **env):
    ours, theirs = pty.openpty()
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    env = inherited | {"TERM": "xterm"} | env
    shown = b""
    with subprocess.Popen(
        [*COMMAND, "run"], cwd=project.root, env=env, stdout=theirs, stderr=theirs
    ):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_a_terminal_gets_a_bar_and_colour_and_a_log_neither(project):
    project.add("passes", "// RUN: true\n")
    shown, plain = on_a_terminal(project), on_a_terminal(project, NO_COLOR="1")
    assert "━" in shown and "\x1b[32m" in shown
    assert "Evaluating" in plain and "\x1b[3" not in plain
    log = project.cli("run").text
    assert "1 ok" in log and "\x1b" not in log and "━" not in log
