"""The life of a bug on source builds: each command of docs/tutorial.md, with its output and exit."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from bisecting.stand_ins import sha_of, wheels
from checkouts import GIT_ENVIRONMENT, Checkout, write_programs
from iree_regress.system.settings import cache_folder
from iree_regress.toolchain.store import store_folder
from support import COMMAND, FIRST_WITHOUT_GFX940, ROOT

PAGE = (ROOT / "docs/tutorial.md").read_text()
STEPS = [
    step.rstrip("\n").partition("\n")[::2]
    for block in re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL)
    for step in re.split(r"(?m)^\$ ", block)[1:]
]
BROKEN, FIXED, NEXT_RELEASE = FIRST_WITHOUT_GFX940, "installed", "3.15.0"


@pytest.fixture
def shell(project, tmp_path):
    """Runs a command where the tutorial starts: main is broken, and `my-fix` mends it."""
    project.write("bug.mlir", re.search(r"```mlir\n(.*?)```", PAGE, re.DOTALL)[1])
    iree = Checkout(project.root / "iree", project.root / "build", BROKEN)
    iree.git("checkout", "-q", "-b", "my-fix")
    iree.commit(FIXED, "Mend complex matmuls")
    iree.git("checkout", "-q", "main")
    iree.build()
    for release in (BROKEN, FIXED):
        write_programs(tmp_path / release, release)
    scripts = {
        "cmake": f'cp {shlex.quote(str(tmp_path))}/"$(cat iree/Compiler.cpp)"/* build/tools',
        "iree-regress": f'exec {shlex.join(COMMAND)} "$@"',
    }
    for name, text in scripts.items():
        project.write(f"../bin/{name}", f"#!/bin/sh\n{text}\n").chmod(0o755)
    (tmp_path / "wheels").mkdir()
    for name, data in wheels(NEXT_RELEASE, sha_of(NEXT_RELEASE), FIXED).items():
        (tmp_path / "wheels" / name).write_bytes(data)
    # The made-up release must not reach the user's toolchains.
    (tmp_path / "cache" / store_folder().name).mkdir(parents=True)
    (tmp_path / "cache/emulator").symlink_to(cache_folder() / "emulator")
    env = os.environ | GIT_ENVIRONMENT
    env |= {
        "PATH": os.pathsep.join([str(tmp_path / "bin"), os.environ["PATH"]]),
        "IREE_REGRESS_CACHE": str(tmp_path / "cache"),
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(tmp_path / "wheels"),
    }

    def run(command):
        done = subprocess.run(
            ["bash", "-c", command], cwd=project.root, env=env, capture_output=True, text=True
        )
        status = f"[exit {done.returncode}]\n" * bool(done.returncode)
        return (done.stdout + status).replace(str(project.root), "/home/me"), done.stderr

    return run


def as_pattern(shown):
    lines = (
        r"(?:(?!\[exit).*\n)*?" if line.strip() == "..." else re.escape(line) + r"\n"
        for line in shown.splitlines()
    )
    return re.sub(r"in\\ \d+\\\.\d\\ s", r"in \\S+ s", "".join(lines))


@pytest.mark.skipif(sys.platform != "linux", reason="the page uses GNU sed")
def test_the_life_of_a_bug(shell):
    for command, shown in STEPS:
        printed, errors = shell(command)
        assert re.fullmatch(as_pattern(shown), printed), f"$ {command}\n{printed}\n{errors}"
        for suggested in re.findall(r"(?:: (?=iree-regress )|^ +(?=// FIX))(.*)", printed, re.M):
            assert any(suggested in later for later, _ in STEPS), suggested
