"""The best candidate so far, on disk as a whole repro."""

import hashlib
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from iree_regress.authoring.bug_pattern import wrong_symptom
from iree_regress.authoring.header import Header
from iree_regress.reducing.bug import Bug
from iree_regress.reducing.predicate import FailingCandidate
from iree_regress.repro.digests import files_used
from iree_regress.repro.patterns import Symptom
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of, file_digest, write_atomically
from iree_regress.system.settings import cache_folder

ON_THE_EMULATOR = "on the MI300 emulator, not on a GPU"

_INTERRUPTS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGALRM)


def check_destination(repro: Repro, path: Path) -> None:
    if path.suffix != ".mlir":
        raise Fault(f"{path}: the reduced repro is MLIR text, so its name must end in .mlir")
    reference, data = path.with_suffix(".py"), path.with_suffix(".npz")
    own = [file for file in (repro.path, *files_used(repro)) if file.exists()]
    for written in (path, reference, data):
        if written.exists() and any(os.path.samefile(written, file) for file in own):
            raise Fault(
                f"{written} belongs to the input, which is never changed: name another file"
            )
    if os.path.lexists(reference) and not _is_unedited_output(reference):
        raise Fault(f"{reference} would be taken for the reference of {path}: name another file")
    for written in (path, data) if repro.references else (path,):
        _check_replaceable(written)


def _check_replaceable(path: Path) -> None:
    if os.path.lexists(path) and not _is_unedited_output(path):
        raise Fault(
            f"{path} exists, and reduce replaces only its own unedited output: "
            "name another file, or remove this one"
        )


def _receipt(path: Path, digest: str) -> Path:
    """A file in the cache, whose name tells that `reduce` wrote this content to this path."""
    return cache_folder() / "reductions" / f"{digest_of(os.path.realpath(path), digest)}.json"


def _is_unedited_output(path: Path) -> bool:
    return path.is_file() and _receipt(path, file_digest(path)).exists()


@dataclass
class OutputFiles:
    path: Path
    bug: Bug
    ops_before: int
    ops: int = 0
    symptom: Symptom | None = None
    emulated: bool = False
    written: dict[Path, str] = field(default_factory=dict)
    """The digest of each file, the program first."""

    def save(self, best: FailingCandidate, timeout: float | None = None) -> None:
        """`timeout` is the shorter one under which a hang was seen."""
        symptom = self.bug.symptom
        if best.failure.mismatch and (self.bug.failure.entry or not symptom.matches(best.failure)):
            symptom = wrong_symptom(best.failure)
        header = self._header(best, symptom)
        header = header.setting("TIMEOUT", f"{timeout:g}") if timeout else header
        reference = self.path.with_suffix(".py")
        contents = {self.path: replace(best.printed, header=header).content(self.path.parent)}
        contents |= best.expectation.files(reference) if best.expectation else {}
        with _uninterrupted():
            for path in contents:  # The user may edit the best result while the search goes on.
                if not (path.is_file() and file_digest(path) == self.written.get(path)):
                    _check_replaceable(path)
            for path in {reference, reference.with_suffix(".npz")} - contents.keys():
                if _is_unedited_output(path):
                    path.unlink()
            self.written = {path: self._write(path, data) for path, data in contents.items()}
            self.ops, self.symptom = best.candidate.ops, symptom
            self.emulated = best.result.emulated

    def _write(self, path: Path, content: bytes) -> str:
        digest, earlier = hashlib.sha256(content).hexdigest(), self.written.get(path, "")
        with suppress(OSError):  # With no receipt, a later run refuses the file.
            write_atomically(_receipt(path, digest), b"{}")
        write_atomically(path, content)
        if earlier not in ("", digest):
            with suppress(OSError):
                _receipt(path, earlier).unlink()
        return digest

    def _header(self, best: FailingCandidate, symptom: Symptom) -> Header:
        header, result = best.printed.header, best.result
        where = "" if self.bug.plan.repro.plain else f" for {result.target}"
        origin = [f"// Reduced from {self.ops_before} ops, on IREE {result.iree}{where}."]
        origin += [f"// It was run {ON_THE_EMULATOR}."] * result.emulated
        header = replace(header, opening=(*header.opening, *origin))
        return header.adding("BUG", str(symptom)) if best.failure.mismatch else header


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
