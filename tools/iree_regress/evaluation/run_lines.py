"""RUN lines, as failures."""

import itertools
import re
from dataclasses import replace

from iree_regress.evaluation.shell import ShellLine, is_refusal, run_lines
from iree_regress.evaluation.workspace import Workspace
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.failures.output import failure_of, messages
from iree_regress.mlir import source
from iree_regress.repro.substitutions import names_in

_FILECHECK_ERROR = r":(\d+):\d+: error: (?:[\w{}-]+: |no check strings)"


def check_run_lines(work: Workspace) -> list[Failure]:
    """A plain lit test stops at its first failure; a repro goes on, so that none hides another."""
    failures, runnable = [], {}
    for number, command in work.recipe.runs.items():
        if missing := _missing_file(work, command):
            failures.append(_not_produced(work, number, missing))
        else:
            runnable[number] = command
    if runnable:
        lines = run_lines(work, list(runnable.values()), stop_at_failure=work.repro.plain)
        ran = zip(runnable, lines, strict=False)
        failures += [_failure(work, number, line) for number, line in ran if not line.ok]
    return failures


def _missing_file(work: Workspace, command: str) -> str:
    for name in names_in(command):
        if name.startswith("{ir:") and not work.ir(name[4:-1]).exists():
            return name
        if name == "{isa}" and not work.isa.exists():
            return name
    return ""


def _check(number: int, *said: str, command: str = "", refused: bool = False) -> Failure:
    return Failure(Outcome.CHECK, Stage.RUN_LINE, said, number, command=command, refused=refused)


def _not_produced(work: Workspace, number: int, name: str) -> Failure:
    if name.startswith("{ir:") and work.programs.complaint_about(f"--compile-to={name[4:-1]}"):
        return _check(number, f"this IREE has no phase {name[4:-1]}", refused=True)
    return _check(number, f"the compile gave no %{name}")


def _failure(work: Workspace, number: int, line: ShellLine) -> Failure:
    if line.absent:
        lack = f"this toolchain has no {line.absent}"
        return _check(number, lack, command=line.command, refused=True)
    finished = line.finished
    (work.folder / f"run-{number}.log").write_text(finished.output)
    if finished.timed_out or finished.crashed:
        program = line.culprit or f"RUN {number}"
        failure = failure_of(Stage.RUN_LINE, program, finished, work.timeout)
        return replace(failure, number=number, command=line.command)
    # FileCheck goes on to echo its whole input, where any pattern would find a match.
    output = finished.output.partition("\nInput file: ")[0]
    lines = messages(output)[:12]
    check = re.search(re.escape(work.source.name) + _FILECHECK_ERROR, output)
    if check and not line.culprit:
        # The check's own text, for a BUG pattern to match.
        lines.insert(0, _source_line(work, int(check[1])))
    lines = lines or [f"exit status {finished.status}"]
    failure = _check(number, *lines, command=line.command, refused=is_refusal(work, line))
    return replace(failure, program=line.culprit)


def _source_line(work: Workspace, number: int) -> str:
    line = next(itertools.islice(source.pieces(work.source), max(number - 1, 0), None), b"")
    return " ".join(line[:600].decode(errors="replace").strip().lstrip("/").split())
