"""Who says what a candidate should compute: torch, or a release without the bug."""

import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from iree_regress.execution.buffers import Output
from iree_regress.execution.calls import Outputs
from iree_regress.execution.executor import NotRun
from iree_regress.frontends.generate import Untranslatable, reference_without_inputs
from iree_regress.frontends.tolerance import tolerance
from iree_regress.mlir import resources
from iree_regress.mlir.dtypes import BY_ELEMENT
from iree_regress.mlir.ir import Op, Value
from iree_regress.mlir.tensor_types import TensorType
from iree_regress.reducing.evaluator import Evaluator, PrintedCandidate
from iree_regress.reducing.expectation import Expectation
from iree_regress.reducing.functions import returned
from iree_regress.reducing.undefined import empties_read, is_total
from iree_regress.reference.installed_torch import torch_version
from iree_regress.reference.values import Array, CallValues, Tolerance
from iree_regress.toolchain.toolchain import Toolchain


class NoAnswer(Exception):
    """The oracle cannot run this program; the message says why."""


@dataclass(frozen=True)
class Answer:
    results: Sequence[Array | None]
    """None for one that came back as another type."""
    updated: dict[int, Array]
    torch_code: str = ""
    noise: dict[str, float] = field(default_factory=dict)


class Oracle(Protocol):
    @property
    def name(self) -> str: ...

    def run(
        self, printed: PrintedCandidate, entry: Op, arguments: tuple[Array, ...], with_noise: bool
    ) -> Answer: ...

    def rounding(self, expectation: Expectation) -> Tolerance | None:
        """What its own rounding needs; None if the defaults do, or if it cannot tell."""

    def is_safe_for_any_input(self, module: Op) -> bool:
        """Whether an answer proves that the program did nothing undefined."""


@dataclass(frozen=True)
class TorchOracle:
    scratch: Path
    other_dialects: bool = False
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def name(self) -> str:
        return f"torch {torch_version()}"

    def run(
        self, printed: PrintedCandidate, entry: Op, arguments: tuple[Array, ...], with_noise: bool
    ) -> Answer:
        text = printed.text + b"".join(resources.section(printed.blobs)).decode()
        try:
            with self._lock:
                code = reference_without_inputs(text, entry.symbol, self.other_dialects)
        except Untranslatable as error:
            raise NoAnswer(error) from None
        with self._running(
            Expectation(CallValues(arguments, (), {}), self.name, code)
        ) as reference:
            from iree_regress.reference.worker import compute

            values = compute(reference, "", with_noise=with_noise).calls[0]
        return Answer(values.results, values.updated, code, values.noise)

    def rounding(self, expectation: Expectation) -> Tolerance | None:
        with self._running(expectation) as reference:
            return tolerance(reference)

    def is_safe_for_any_input(self, module: Op) -> bool:
        """torch raises for an index out of range, and for shapes that do not fit."""
        return not empties_read(module)

    @contextmanager
    def _running(self, expectation: Expectation) -> Iterator[Path]:
        """In this process: the code is our own, and an import of torch outlasts most compiles."""
        with self._lock, tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            reference = Path(folder, "reference.py")
            for path, content in expectation.files(reference).items():
                path.write_bytes(content)
            search_path = list(sys.path)
            try:
                yield reference
            except Exception as error:
                raise NoAnswer(f"torch raised {type(error).__name__}: {error}") from None
            finally:
                sys.path[:] = search_path


@dataclass(frozen=True)
class ReleaseOracle:
    evaluator: Evaluator
    toolchain: Toolchain
    reads_arguments: bool

    @property
    def name(self) -> str:
        return f"IREE {self.toolchain.version}"

    def run(
        self, printed: PrintedCandidate, entry: Op, arguments: tuple[Array, ...], with_noise: bool
    ) -> Answer:
        if not returned(entry) and not (self.reads_arguments and any(a.ndim for a in arguments)):
            raise NoAnswer("there is nothing to compare")
        outputs = self.evaluator.outputs(printed, self.toolchain, arguments, self.reads_arguments)
        if not isinstance(outputs, Outputs):
            raise NoAnswer(outputs.reason if isinstance(outputs, NotRun) else outputs.headline)
        after = {n: out.read_as(arguments[n].dtype.name) for n, out in outputs.arguments.items()}
        return Answer(
            list(map(_as_declared, outputs.results, returned(entry))),
            {
                n: new
                for n, new in after.items()
                if new is not None and new.tobytes() != arguments[n].tobytes()
            },
        )

    def rounding(self, expectation: Expectation) -> Tolerance | None:
        return None

    def is_safe_for_any_input(self, module: Op) -> bool:
        return is_total(module)


def _as_declared(output: Output, value: Value) -> Array | None:
    tensor = TensorType.of(value.type)
    dtype = BY_ELEMENT.get(tensor.element if tensor else value.type.replace("index", "i64"))
    if not (dtype and dtype.label):
        raise NoAnswer(f"a {value.type} cannot be compared")
    return output.read_as(dtype.name)
