"""A scratch corpus, the command line as a user runs it, and small programs for both."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from iree_regress.evaluation.evaluate import evaluate
from iree_regress.repro.corpus import load_repro
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "iree_regress"]

# Beside the installed IREE, the tests fetch these releases and no others.
BEFORE_EMBEDDING_BUG = "20240226.813"
WITH_EMBEDDING_BUG = "20240410.859"
AFTER_EMBEDDING_BUG = "20240621.931"
LAST_WITH_GFX940 = "3.2.0"
FIRST_WITHOUT_GFX940 = "3.3.0"

DOUBLE = """\
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = arith.addf %x, %x : tensor<4xf32>
  return %y : tensor<4xf32>
}
"""
# No dispatch, so it compiles in a fraction of the time.
IDENTITY = """\
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32>
}
"""


def reference(body, inputs="torch.tensor([1.0, 2.0, 3.0, 4.0])", arguments="x"):
    return f"import torch\ndef inputs():\n    return ({inputs},)\ndef reference({arguments}):\n    {body}\n"


def wrapper(name, before=""):
    real = Toolchain.installed().local.path(name)
    return f'#!/bin/sh\n{before}\nexec {shlex.quote(str(real))} "$@"\n'


def heed_ctrl_c():
    """For a child's preexec_fn: tests that are run in the background inherit an ignored Ctrl-C."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@dataclass
class Ran:
    code: int
    out: str
    err: str
    json: dict | None = None

    @property
    def text(self):
        return self.out + self.err

    @property
    def results(self):
        return self.json["results"]


class Project:
    """A folder with a repros/ in it."""

    def __init__(self, root):
        self.root = root
        (root / "repros").mkdir(parents=True)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text))
        return path

    def add(self, name, program, reference=None):
        if reference:
            self.write(f"repros/{name}.py", reference)
        return self.write(f"repros/{name}.mlir", program)

    def borrow(self, name, golden=True):
        """Copy a repro of the real corpus, by its ID."""
        for folder in ("repros", "golden") if golden else ("repros",):
            for path in (ROOT / folder).glob(f"{name}.*"):
                copy = self.root / path.relative_to(ROOT)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, copy)
        return self.root / "repros" / f"{name}.mlir"

    def cli(self, *arguments, env=None, stdin=None, with_json=False):
        output = self.root / "output.json"
        output.unlink(missing_ok=True)
        argv = [*COMMAND, *map(str, arguments), *(["--json", output] if with_json else [])]
        done = subprocess.run(
            argv,
            cwd=self.root,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            text=True,
        )
        assert "Traceback" not in done.stderr, done.stderr
        document = json.loads(output.read_text()) if output.exists() else None
        return Ran(done.returncode, done.stdout, done.stderr, document)


def result_of(path, target="cpu", iree="installed", flags=()):
    return evaluate(load_repro(path), Target.parse(target), select_toolchain(iree), flags)
