"""The best candidate so far, on disk as a whole repro."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.authoring.header import Header
from iree_regress.reducing.bug import VALUE, Bug
from iree_regress.reducing.expectation import OPENING
from iree_regress.reducing.judge import Finding
from iree_regress.repro.digests import files_used
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault

_INTERRUPTS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGALRM)


def check_destination(repro: Repro, path: Path) -> None:
    if path.suffix != ".mlir":
        raise Fault(f"{path}: the reduced repro is MLIR text, so its name must end in .mlir")
    own = [repro.path, *files_used(repro)]
    for written in (path, path.with_suffix(".py"), path.with_suffix(".npz")):
        if written.exists() and any(os.path.samefile(written, file) for file in own):
            raise Fault(
                f"{written} belongs to the input, which is never changed: name another file"
            )
    if (reference := path.with_suffix(".py")).exists() and not _is_ours(reference):
        raise Fault(f"{reference} would be taken for the reference of {path}: name another file")


@dataclass
class Output:
    path: Path
    bug: Bug
    ops_before: int
    ops: int = 0
    files: tuple[Path, ...] = ()

    def save(self, finding: Finding, timeout: float | None = None) -> None:
        """`timeout` is the shorter one under which a hang was seen."""
        header = self._header(finding)
        header = header.setting("TIMEOUT", f"{timeout:g}") if timeout else header
        reference = self.path.with_suffix(".py")
        with _uninterrupted():
            beside = finding.expectation.write(reference) if finding.expectation else []
            if not beside and reference.exists() and _is_ours(reference):
                reference.unlink()
                reference.with_suffix(".npz").unlink(missing_ok=True)
            replace(finding.draft, header=header).write(self.path)
            self.ops, self.files = finding.candidate.ops, (self.path, *beside)

    def _header(self, finding: Finding) -> Header:
        header, result = finding.draft.header, finding.result
        where = "" if self.bug.plan.repro.plain else f" for {result.target}"
        origin = f"// Reduced from {self.ops_before} ops, on IREE {result.iree}{where}."
        header = replace(header, opening=(*header.opening, origin))
        wrong = [subject for subject in result.failing if VALUE.fullmatch(subject)]

        def renumbered(line: str) -> str:
            return VALUE.sub(lambda old: next((s for s in wrong if old[1] in s), old[0]), line)

        return header.reworded("BUG", lambda line: renumbered(line) if "wrong:" in line else line)


def _is_ours(reference: Path) -> bool:
    return reference.read_bytes().startswith(OPENING.encode())


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A program must not be left with the values of the one before it."""
    held: list[int] = []
    handlers = {n: signal.signal(n, lambda number, _: held.append(number)) for n in _INTERRUPTS}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if held:
        signal.raise_signal(held[0])
