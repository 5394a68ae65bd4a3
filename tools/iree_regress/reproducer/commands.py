"""A result's commands, for a report that is read on another machine."""

import re
from pathlib import PurePath

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Stage
from iree_regress.reproducer.program import without_folders
from iree_regress.system.suggestions import command_line
from iree_regress.toolchain.targets import NO_TARGET

_PLAIN = r"""[^\s'"=;|&<>()]"""
_PATH = re.compile(rf"""(?<![^\s=@;|&<>("])/{_PLAIN}+|(?<=')(?<!\w')/[^'"]+(?=')""")
_CHANGE_OF_FOLDER = re.compile(r"cd \S*iree-regress-\w+\S*; ")
_DUMP = re.compile(r"([\w-]+)\.ir\.mlir")


def portable_commands(result: Result, path: str) -> list[str]:
    """IREE's own, to run at the top of the corpus. `path` is the repro's.

    The module's call and the limits take more than a command, so `export` stands for them.
    """
    if not result.failures or not result.commands:
        return []
    stage = result.failures[0].stage
    commands = [_with_short_paths(command, result.repro, path) for command in result.commands]
    if stage in (Stage.INPUT, Stage.COMPILE) or result.target == str(NO_TARGET):
        return commands
    first, *rest = commands
    if stage is not Stage.RUN_LINE or any("isa.s" in command for command in rest):
        return [first]
    phases = dict.fromkeys(phase for command in rest for phase in _DUMP.findall(command))
    start = first.removesuffix(" -o module.vmfb")
    dumps = [f"{start} --compile-to={phase} -o {phase}.ir.mlir" for phase in phases]
    return [first, *dumps, *rest]


def portable_stack(result: Result) -> list[str]:
    return [without_folders(frame) for failure in result.failures[:1] for frame in failure.stack]


def export_command(result: Result, name: str, iree: str) -> str:
    """It writes a script that fails for this result."""
    targets = [] if result.requested == str(NO_TARGET) else [result.requested]
    options = ["--iree", iree, "--as", "issue", "-o", PurePath(result.repro).name]
    return command_line("export", name, targets=targets, flags=result.flags, options=options)


def _with_short_paths(command: str, id: str, path: str) -> str:
    corpus = path.removesuffix(f"repros/{id}.mlir")
    if path and corpus != path:
        command = command.replace(f"{corpus}repros/", "repros/")
    elif path:
        command = command.replace(f"{PurePath(path).parent}/", "")

    def shortened(found: re.Match[str]) -> str:
        if found[0].startswith("/dev/"):
            return found[0]
        return re.sub(r"^FileCheck-\d+$", "FileCheck", PurePath(found[0]).name)

    # The built-in FileCheck stands in for LLVM's, which is the one that the reader has.
    command = re.sub(r"\S*python[\d.]* -I -S \S*python_filecheck\.py", "FileCheck", command)
    return _PATH.sub(shortened, _CHANGE_OF_FOLDER.sub("", command))
