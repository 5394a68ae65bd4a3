"""RUN lines, as failures."""

import itertools
import re

from iree_regress.evaluation.compile import describe_failure
from iree_regress.evaluation.filecheck import REMEDY
from iree_regress.evaluation.result import Failure, Outcome
from iree_regress.evaluation.shell import Line, is_refusal, run_lines
from iree_regress.evaluation.workspace import Workspace
from iree_regress.failures import diagnosis
from iree_regress.mlir import source
from iree_regress.repro.substitutions import names_in

# LLVM's gives a column and the prefix; the Python one gives neither.
_FILECHECK_ERROR = r":(\d+):(?:\d+: error: (?:[\w-]+: |no check strings)| error: )"


def check_run_lines(work: Workspace) -> list[Failure]:
    """A plain lit test stops at its first failure; a repro goes on, so that none hides another."""
    failures, runnable = [], {}
    for number, command in work.recipe.runs.items():
        if missing := _missing_file(work, command):
            failures.append(_not_produced(work, f"RUN {number}", missing))
        else:
            runnable[f"RUN {number}"] = command
    if runnable:
        lines = run_lines(work, list(runnable.values()), stop_at_failure=work.repro.plain)
        ran = zip(runnable, lines, strict=False)
        failures += [_failure(work, subject, line) for subject, line in ran if not line.ok]
    return failures


def _missing_file(work: Workspace, command: str) -> str:
    for name in names_in(command):
        if name.startswith("{ir:") and not work.ir(name[4:-1]).exists():
            return name
        if name == "{isa}" and not work.isa.exists():
            return name
    return ""


def _not_produced(work: Workspace, subject: str, name: str) -> Failure:
    if name.startswith("{ir:") and work.programs.complaint_about(f"--compile-to={name[4:-1]}"):
        text = f"{subject}: this IREE has no phase {name[4:-1]}"
        return Failure(Outcome.CHECK, subject, text, refused=True)
    return Failure(Outcome.CHECK, subject, f"{subject} failed: the compile gave no %{name}")


def _failure(work: Workspace, subject: str, line: Line) -> Failure:
    if line.absent:
        text = f"{subject}: this toolchain has no {line.absent}"
        return Failure(Outcome.CHECK, subject, text, line.command, refused=True)
    finished = line.finished
    (work.folder / f"{subject.replace(' ', '-').lower()}.log").write_text(finished.output)
    if finished.timed_out or finished.crashed:
        outcome, lines = describe_failure(line.culprit or subject, finished, work.recipe.timeout)
        return Failure(outcome, subject, diagnosis.compose(*lines[:20]), line.command)
    # FileCheck goes on to echo its whole input, where any pattern would find a match.
    output = re.split(r"\nInput file: |\nCurrent position at|\nMatching at", finished.output)[0]
    lines = diagnosis.messages(output)[:12]
    check = re.search(re.escape(work.source.name) + _FILECHECK_ERROR, output)
    if check and not line.culprit:
        # The check's own text, because the two FileChecks word their complaints differently.
        lines.insert(0, _source_line(work, int(check[1])))
        if work.repro.plain and not work.session.filecheck.is_llvm:
            lines.append(
                f"note: the Python filecheck fails some tests that LLVM's passes: {REMEDY}"
            )
    cause, *rest = lines or [f"exit status {finished.status}"]
    text = diagnosis.compose(f"{subject} failed: {cause}", *rest)
    return Failure(Outcome.CHECK, subject, text, line.command, is_refusal(work, line))


def _source_line(work: Workspace, number: int) -> str:
    line = next(itertools.islice(source.pieces(work.source), max(number - 1, 0), None), b"")
    return " ".join(line[:600].decode(errors="replace").strip().lstrip("/").split())
