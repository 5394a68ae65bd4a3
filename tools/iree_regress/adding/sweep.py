"""Sweeping a finished repro in its scratch corpus, over every release and target."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.adding.corpus_checks import check_is_new
from iree_regress.authoring.bug_pattern import further_bug_lines
from iree_regress.authoring.draft import ReproDraft
from iree_regress.authoring.install import files_to_install
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.records.ranges import version_ranges
from iree_regress.records.record import Record
from iree_regress.records.recording import record_results
from iree_regress.repro.repro import Repro
from iree_regress.repro.respellings import FILE_NAME, load_respellings
from iree_regress.running.jobs import Matrix
from iree_regress.running.runner import Run, run_jobs
from iree_regress.running.wording import fault_lines
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain


@dataclass(frozen=True)
class Sweep:
    targets: Sequence[Target]
    toolchains: Sequence[Toolchain]
    session: Session
    workers: int

    def record(self, draft: ReproDraft, scratch: Path, id: str, corpus: Path) -> tuple[Repro, Run]:
        """Leaves the repro and its record in `scratch`; `corpus` is only read."""
        repro = _written(draft, scratch, id, corpus)
        check_is_new(repro, corpus)
        files_to_install(repro, corpus)  # Raises now what would else be found after the sweep.
        run = self._run(repro)
        more, notes = further_bug_lines(draft.bugs, _results(run)), _emulator_notes(_results(run))
        if more or notes:
            draft = replace(draft, bugs=(*draft.bugs, *more), notes=(*draft.notes, *notes))
            repro = _written(draft, scratch, id, corpus)
            run = self._run(repro)
        if draft.bugs and not any(result.reproduced for result in _results(run)):
            raise Fault("the failure did not show again in the sweep, so nothing was written")
        record_results(repro, _results(run))
        return repro, run

    def _run(self, repro: Repro) -> Run:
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


def _written(draft: ReproDraft, scratch: Path, id: str, corpus: Path) -> Repro:
    """Under the corpus's respellings, which its record has to be made with."""
    repro = draft.write(scratch, id)
    if load_respellings(corpus):
        shutil.copyfile(corpus / FILE_NAME, scratch / FILE_NAME)
    return repro


def _results(run: Run) -> list[Result]:
    return [assessment.result for _, assessment in run.assessed]


def _emulator_notes(results: Sequence[Result]) -> list[str]:
    if any(result.reproduced and is_emulated(result) for result in results):
        return ["On rocm, this failure was seen on the MI300 emulator, not on a GPU."]
    if any(map(is_emulated, results)):
        return ["When this was added, rocm was run on the MI300 emulator, not on a GPU."]
    return []


def is_emulated(result: Result) -> bool:
    return result.emulated or any(failure.emulated for failure in result.failures)
