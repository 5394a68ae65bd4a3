"""Where a candidate becomes a repro on disk and is evaluated."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from iree_regress.authoring.header import Header
from iree_regress.evaluation.comparing import entry_of, module_of
from iree_regress.evaluation.evaluate import evaluate_uncached
from iree_regress.evaluation.observing import build_module, workspace_for
from iree_regress.evaluation.plan import Plan, make_plan, ruled_out
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.run_lines import check_run_lines
from iree_regress.evaluation.session import Session
from iree_regress.execution.calls import Call, Outputs, execute
from iree_regress.execution.executor import NotRun
from iree_regress.failures.failure import Failure
from iree_regress.mlir import resources
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.toolchain_mlir import Mlir
from iree_regress.reducing.value_names import with_readable_names
from iree_regress.reference.values import Array, Values
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

FILE_NAME = "candidate.mlir"


@dataclass(frozen=True)
class PrintedCandidate:
    """A candidate that verifies, as it is compiled and as it would be saved."""

    header: Header
    text: str
    blobs: resources.Blobs

    def content(self, folder: Path) -> bytes:
        """Of a file in `folder`."""
        start = (self.header.text(folder) + self.text).encode()
        return b"".join([start, *resources.section(self.blobs)])


@dataclass(frozen=True)
class Evaluator:
    target: Target
    mlir: Mlir
    session: Session

    def printed(self, candidate: Candidate) -> PrintedCandidate | None:
        """None if it does not verify."""
        if (plain := self.mlir.normalised(candidate.generic_text)) is None:
            return None
        # Some ops print in a syntax that their own parser does not read back.
        forms = (with_readable_names(plain), plain)
        text = next((f for f in forms if self.mlir.normalised(f) == plain), candidate.generic_text)
        return PrintedCandidate(candidate.header, text, candidate.blobs)

    def as_it_is(self, candidate: Candidate) -> PrintedCandidate:
        """In generic form and not verified, which spares a large program three parses."""
        return PrintedCandidate(candidate.header, candidate.generic_text, candidate.blobs)

    def result(
        self,
        printed: PrintedCandidate,
        toolchain: Toolchain,
        values: Values | None = None,
        flags: Sequence[str] = (),
    ) -> Result:
        """Past the result cache, which candidates would only fill."""
        with self._plan(printed, toolchain, flags) as plan:
            return evaluate_uncached(plan, values)

    def outputs(
        self,
        printed: PrintedCandidate,
        toolchain: Toolchain,
        arguments: tuple[Array, ...],
        read_back: bool,
    ) -> Outputs | Failure | NotRun:
        """What a toolchain computes, with nothing to compare it with."""
        with self._plan(printed, toolchain, ()) as plan:
            if skipped := ruled_out(plan):
                return NotRun(skipped.skip)
            if isinstance(executor := plan.executor(), NotRun):
                return executor
            with workspace_for(plan) as work:
                if failure := build_module(work):
                    return failure
                check_run_lines(work)  # They may make the files that the run needs.
                entry = entry_of(work)
                buffers = (n for n, port in enumerate(entry.arguments) if port.is_buffer)
                call = Call(entry, arguments, tuple(buffers) if read_back else ())
                return execute(executor, work, module_of(work), call)

    @contextmanager
    def _plan(
        self, printed: PrintedCandidate, toolchain: Toolchain, flags: Sequence[str]
    ) -> Iterator[Plan]:
        with tempfile.TemporaryDirectory(dir=self.session.scratch) as folder:
            (path := Path(folder, FILE_NAME)).write_bytes(printed.content(path.parent))
            yield make_plan(Repro.load(path), self.target, toolchain, flags, self.session)
