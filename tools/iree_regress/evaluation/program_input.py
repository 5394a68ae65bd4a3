"""INPUT: the command whose output is the program to compile."""

import shutil
from dataclasses import replace

from iree_regress.evaluation.session import Session
from iree_regress.evaluation.shell import is_refusal, run_lines
from iree_regress.evaluation.workspace import Workspace
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.failures.output import failure_of
from iree_regress.mlir import source
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of
from iree_regress.toolchain.packages import leased_packages


def why_not_installable(pins: tuple[str, ...], session: Session) -> str:
    """Tried once a run: with no network, each try would wait for pip's retries."""

    def install() -> str:
        try:
            with leased_packages(pins):
                return ""
        except Fault as fault:
            return str(fault)

    return session.once(("packages", pins), install)


def produce_input(work: Workspace) -> Failure | None:
    command = work.recipe.input
    assert command
    if not work.packages or "%compile" in command or "iree-" in command or "%t" in command:
        return _run_input(work, command)
    # A frontend's export takes seconds and is the same for every target and toolchain.
    key = (work.repro.path, work.repro.content_digest, command, work.recipe.packages)
    shared = work.session.scratch / f"input-{digest_of(key, work.recipe.respellings)}.mlir"

    def export() -> tuple[Failure | None, bytes]:
        failure = _run_input(work, command)
        shutil.copyfile(work.program, shared)
        return failure, work.python_reads.read_bytes() if work.python_reads.exists() else b""

    failure, reads = work.session.once(shared, export)
    work.python_reads.write_bytes(reads)
    shutil.copyfile(shared, work.program)
    return failure


def _run_input(work: Workspace, command: str) -> Failure | None:
    (line,) = run_lines(work, [command], stop_at_failure=True, stdout=work.program)
    place = f"{work.repro.path}: INPUT"
    if line.ok:
        if not any(piece.strip() for piece in source.pieces(work.program)):
            raise Fault(f"{place} printed nothing: {line.command}")
        return None
    if line.absent:
        missing = f"this toolchain has no {line.absent}"
        return Failure(Outcome.ERROR, Stage.INPUT, (missing,), command=line.command, refused=True)
    runs_iree = "%compile" in command or "iree-" in command
    if not line.culprit and not (line.finished.timed_out and runs_iree):
        how = "timed out" if line.finished.timed_out else f"exited with {line.finished.status}"
        raise Fault(f"{place} {how}: {line.command}\n{line.finished.last_lines()}".strip())
    failure = failure_of(Stage.INPUT, line.culprit or "INPUT", line.finished, work.timeout)
    return replace(failure, command=line.command, refused=is_refusal(work, line))
