"""Where a candidate becomes a repro on disk and goes through `evaluate`."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.authoring.header import Header
from iree_regress.evaluation.comparing import entry_of, module_of
from iree_regress.evaluation.evaluate import evaluate
from iree_regress.evaluation.observing import build_module, workspace_for
from iree_regress.evaluation.plan import make_plan, ruled_out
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
from iree_regress.repro.digests import reference_digest
from iree_regress.repro.repro import Repro
from iree_regress.system.files import write_atomically
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

NAME = "candidate"


@dataclass(frozen=True)
class Draft:
    """A candidate that verifies, as it is compiled and as it would be saved."""

    header: Header
    text: str
    blobs: resources.Blobs

    def write(self, path: Path) -> None:
        start = (self.header.text(path.parent) + self.text).encode()
        write_atomically(path, b"".join([start, *resources.section(self.blobs)]))


@dataclass(frozen=True)
class Bench:
    target: Target
    mlir: Mlir
    session: Session

    def draft(self, candidate: Candidate) -> Draft | None:
        """None if it does not verify."""
        if (plain := self.mlir.normalised(candidate.generic_text)) is None:
            return None
        # Some ops print in a syntax that their own parser does not read back.
        forms = (with_readable_names(plain), plain)
        text = next((f for f in forms if self.mlir.normalised(f) == plain), candidate.generic_text)
        return Draft(candidate.header, text, candidate.blobs)

    @contextmanager
    def trial(
        self,
        draft: Draft,
        toolchain: Toolchain,
        values: Values | None = None,
        flags: Sequence[str] = (),
    ) -> Iterator[Result]:
        """The files of a failure are in `kept` while this holds."""
        with tempfile.TemporaryDirectory(dir=self.session.scratch) as name:
            corpus = Path(name)
            path = corpus / f"{NAME}.mlir"
            draft.write(path)
            if values:
                # With the values in golden/, the reference is never run, and torch never loaded.
                reference = path.with_suffix(".py")
                reference.touch()
                golden = replace(values, reference=reference_digest(reference))
                write_atomically(corpus / "golden" / f"{NAME}.npz", golden.to_bytes())
            repro = Repro.load(path, NAME, corpus)
            with evaluated(repro, self.target, toolchain, flags, self.session) as result:
                yield result

    def outputs(
        self, draft: Draft, toolchain: Toolchain, arguments: tuple[Array, ...], read_back: bool
    ) -> Outputs | Failure | NotRun:
        """What a toolchain computes, with nothing to compare it with."""
        with tempfile.TemporaryDirectory(dir=self.session.scratch) as folder:
            draft.write(path := Path(folder, f"{NAME}.mlir"))
            plan = make_plan(Repro.load(path), self.target, toolchain, (), self.session)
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
def evaluated(
    repro: Repro, target: Target, toolchain: Toolchain, flags: Sequence[str], session: Session
) -> Iterator[Result]:
    """Past the result cache, which candidates would only fill, and where a flaky bug would hide."""
    uncached = session.once(("uncached", toolchain), lambda: replace(toolchain, identity=None))
    result = evaluate(repro, target, uncached, flags, session)
    try:
        yield result
    finally:
        if result.kept:
            shutil.rmtree(result.kept, ignore_errors=True)
