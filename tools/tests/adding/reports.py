"""Programs and reports in the forms that people file, and `add` in this process."""

import tempfile
from pathlib import Path

from click.testing import CliRunner

from iree_regress.adding.report.guesses import Overrides, read
from iree_regress.adding.sources.gathering import Gatherer
from iree_regress.commands import cli
from iree_regress.toolchain.toolchain import Toolchain
from support import Ran

# No release lowers it, and each says so at once.
UNKNOWN_OP = """\
func.func @main(%x: !torch.vtensor<[4],f32>) -> !torch.vtensor<[4],f32> {
  %y = torch.operator "onnx.Shuffle"(%x) : (!torch.vtensor<[4],f32>) -> !torch.vtensor<[4],f32>
  return %y : !torch.vtensor<[4],f32>
}
"""
NOT_LOWERED = "/home/ada/work/m.mlir:2:8: error: failed to legalize operation 'torch.operator' that was explicitly marked illegal"

# It fails on WITH_EMBEDDING_BUG alone.
EMBEDDING = """\
func.func @lookup(%ids: !torch.vtensor<[4,?],si64>, %table: !torch.vtensor<[1024,64],f16>) -> !torch.vtensor<[4,?,64],f32> {
  %f32 = torch.constant.int 6
  %no_padding = torch.constant.int -1
  %no = torch.constant.bool false
  %wide = torch.prims.convert_element_type %table, %f32 : !torch.vtensor<[1024,64],f16>, !torch.int -> !torch.vtensor<[1024,64],f32>
  %rows = torch.aten.embedding %wide, %ids, %no_padding, %no, %no : !torch.vtensor<[1024,64],f32>, !torch.vtensor<[4,?],si64>, !torch.int, !torch.bool, !torch.bool -> !torch.vtensor<[4,?,64],f32>
  return %rows : !torch.vtensor<[4,?,64],f32>
}
"""


def fenced(text, language=""):
    return f"```{language}\n{text.rstrip()}\n```\n"


def bug_form(program, error="", command="", version=""):
    return (
        f"### What happened?\n\nThis one is refused:\n\n{fenced(program, 'mlir')}\n{fenced(error)}\n"
        f"### Steps to reproduce your issue\n\n{fenced(command, 'shell')}\n"
        f"### Version information\n\n{version or '_No response_'}\n"
    )


def guesses_of(source, folder, **overrides):
    gatherer = Gatherer(Path(tempfile.mkdtemp(dir=folder)), [Toolchain.installed()])
    gatherer.add_source(str(source))
    return read(gatherer.material, Overrides(**overrides))


def programs_of(guesses):
    return [candidate.path.read_text() for candidate in guesses.programs]


def add(project, *arguments, iree="installed", stdin=None):
    """In this process, so that torch is imported once for all tests."""
    argv = ["add", *map(str, arguments), "--into", str(project.root), "-j", "1"]
    argv += ["--iree", iree] if iree else []
    done = CliRunner().invoke(cli, argv, input=stdin, catch_exceptions=False)
    assert "Traceback" not in done.stderr, done.stderr
    return Ran(done.exit_code, done.stdout, done.stderr)


def corpus_files(project):
    folders = (project.root / "repros", project.root / "golden")
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return sorted(path.relative_to(project.root).as_posix() for path in files)
