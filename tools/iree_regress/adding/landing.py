"""Sweeping a finished repro in its scratch corpus, and moving it into the real one."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.adding.draft import Draft
from iree_regress.adding.guises import other_guises
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.linting.corpus import twins
from iree_regress.records.ranges import version_ranges
from iree_regress.records.record import Record
from iree_regress.records.recording import record_results, record_values
from iree_regress.repro.corpus import check_writable, find_repros, load_all
from iree_regress.repro.repro import Repro
from iree_regress.running.jobs import Matrix
from iree_regress.running.runner import Run, run_jobs
from iree_regress.running.wording import fault_lines
from iree_regress.system.faults import Fault
from iree_regress.system.locks import locked
from iree_regress.system.progress import notice
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain


def check_free(corpus: Path, id: str) -> None:
    check_writable(corpus)
    folder = next(parent for parent in (corpus, *corpus.parents) if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise Fault(f"cannot write to {corpus}: {folder} is not a writable folder")
    for name in (f"repros/{id}.mlir", f"repros/{id}.py", f"golden/{id}.json", f"golden/{id}.npz"):
        if os.path.lexists(corpus / name):
            raise Fault(f"{corpus / name} exists, and is never overwritten: give another --name")


@dataclass(frozen=True)
class Sweep:
    targets: Sequence[Target]
    toolchains: Sequence[Toolchain]
    session: Session
    workers: int

    def record(self, draft: Draft, scratch: Path, id: str, corpus: Path) -> tuple[Repro, Run]:
        """Leaves the repro and its record in `scratch`; `corpus` is only read."""
        repro = draft.write(scratch, id)
        _check_new(corpus, repro)
        run = self._run(repro)
        if more := other_guises(draft.bugs, _results(run)):
            repro = replace(draft, bugs=(*draft.bugs, *more)).write(scratch, id)
            run = self._run(repro)
        if draft.bugs and not any(result.reproduced for result in _results(run)):
            raise Fault("the failure did not show again in the sweep, so nothing was written")
        record_results(repro, _results(run))
        return repro, run

    def _run(self, repro: Repro) -> Run:
        record_values([repro])
        notice(f"sweeping {version_ranges(toolchain.version for toolchain in self.toolchains)}")
        matrix = Matrix(None, frozenset(), list(self.targets), list(self.toolchains), ())
        run = Run(list(matrix.jobs(repro, Record())))
        run_jobs(run, self.session, self.workers)
        if run.interrupted:
            raise KeyboardInterrupt
        if run.faults:
            cause = "\n".join(fault_lines(run.faults)).removeprefix("error: ")
            raise Fault(f"the sweep did not finish, so nothing was written\n{cause}")
        return run


def land(repro: Repro, corpus: Path) -> list[Path]:
    """Every file of the scratch corpus, or none."""
    assert repro.corpus
    staged = [p for p in repro.corpus.rglob("*") if p.is_file() and "__pycache__" not in p.parts]
    written: list[Path] = []
    (corpus / "repros").mkdir(parents=True, exist_ok=True)
    try:
        with locked(corpus / "repros"):
            check_free(corpus, repro.id)
            # The program comes last, so that a run never finds it without its reference.
            for path in sorted(staged, key=lambda path: (path == repro.path, path)):
                place = corpus / path.relative_to(repro.corpus)
                place.parent.mkdir(parents=True, exist_ok=True)
                if place.is_file() and place.read_bytes() == path.read_bytes():
                    continue
                if place.exists():
                    raise Fault(f"{place} exists with other content, and is never overwritten")
                with path.open("rb") as original, place.open("xb") as copy:
                    written.append(place)
                    shutil.copyfileobj(original, copy)
    except BaseException:
        for path in written:
            path.unlink()
        raise
    return written[::-1]


def _check_new(corpus: Path, repro: Repro) -> None:
    others, _ = load_all(find_repros([corpus])) if (corpus / "repros").is_dir() else ([], {})
    for path, problem in twins([*others, repro]):
        if path == repro.path:
            raise Fault(f"{repro.id} is not added: {problem}")


def _results(run: Run) -> list[Result]:
    return [assessment.result for _, assessment in run.assessed]
