"""A reference's inputs and outputs, and their file: an .npz with nothing pickled."""

import io
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from iree_regress.failures.failure import call_prefix
from iree_regress.mlir.dtypes import BY_NAME, is_numpy_native
from iree_regress.system import formats
from iree_regress.system.faults import Fault
from iree_regress.system.reads import Reads

Array = NDArray[Any]
Tolerance = tuple[float, float]
"""As (rtol, atol)."""

FORMAT = 2
"""Only for `calls()`. The values of `inputs()` are written in format 1, for earlier releases."""


class _AboutCall(msgspec.Struct):
    entry: str
    buffers: tuple[int, ...]
    tolerances: dict[str, Tolerance]
    noise: dict[str, float]


class _About(msgspec.Struct, omit_defaults=True):
    format: int
    reference: str
    torch: str
    tolerance: Tolerance | None
    check_arguments: bool
    dtypes: dict[str, str]
    # Keys that earlier releases neither write nor read.
    tolerances: dict[str, Tolerance] = {}
    noise: dict[str, float] = {}
    files: dict[str, str] | None = None
    calls: tuple[_AboutCall, ...] = ()


@dataclass(frozen=True)
class CallValues:
    """What goes into one call, and what should come of it."""

    arguments: tuple[Array, ...]
    """As the calls before it have left them."""
    results: tuple[Array, ...]
    updated: dict[int, Array]
    """The arguments that the reference changed, by position, after the call."""
    tolerance: Tolerance | None = None
    check_arguments: bool = True
    tolerances: dict[str, Tolerance] = field(default_factory=dict)
    """A TOLERANCE that is given by subject."""
    noise: dict[str, float] = field(default_factory=dict)
    """By subject, where it was measured: torch's own rounding error, beyond rtol."""
    entry: str = ""
    """Empty for `inputs()`, which leaves that to the repro."""
    shared: tuple[int, ...] = ()
    """For `calls()`: which of the buffers of all the calls each argument is."""

    @property
    def buffers(self) -> tuple[int, ...]:
        return self.shared or tuple(range(len(self.arguments)))

    @cached_property
    def computed(self) -> dict[str, Array]:
        """By subject: "result 0", "argument 1"."""
        results = {f"result {n}": array for n, array in enumerate(self.results)}
        return results | {f"argument {n}": array for n, array in self.updated.items()}

    def changed_elements(self, subject: str) -> Array:
        """All of a result, and of an argument only the elements that the reference changed."""
        for n, after in self.updated.items():
            if subject == f"argument {n}" and after.shape == self.arguments[n].shape:
                return np.asarray(after[after != self.arguments[n]])
        return self.computed[subject]


@dataclass(frozen=True)
class Values:
    calls: tuple[CallValues, ...]
    reference: str = ""
    """The digest of the reference that gave them."""
    torch: str = ""
    files: dict[str, str] | None = field(default_factory=dict)
    """In golden/: what the reference read, by paths from its folder. None if it was not watched."""
    reads: Reads = field(default_factory=Reads)
    """What they came from on this machine. It is not in their file."""

    @property
    def names_entries(self) -> bool:
        """Whether they come from `calls()`."""
        return bool(self.calls[0].entry)

    @cached_property
    def buffers(self) -> dict[int, Array]:
        """Each as it is before the first call."""
        first: dict[int, Array] = {}
        for call in self.calls:
            for buffer, array in zip(call.buffers, call.arguments, strict=True):
                first.setdefault(buffer, array)
        return first

    @property
    def outputs(self) -> list[Array]:
        return [array for call in self.calls for array in call.computed.values()]

    def labelled(self) -> list[tuple[str, CallValues]]:
        """Each call, after what a message about it starts with."""
        return [(call_prefix(n, call.entry), call) for n, call in enumerate(self.calls)]

    def to_bytes(self) -> bytes:
        arrays = {f"argument.{n}": array for n, array in self.buffers.items()}
        for number, call in enumerate(self.calls):
            prefix = f"call.{number}." * self.names_entries
            arrays |= {f"{prefix}result.{n}": array for n, array in enumerate(call.results)}
            arrays |= {f"{prefix}updated.{n}": array for n, array in call.updated.items()}
        first, dtypes = self.calls[0], {name: array.dtype.name for name, array in arrays.items()}
        settings = first.tolerance, first.check_arguments
        about = _About(1, self.reference, self.torch, *settings, dtypes, files=self.files)
        if self.names_entries:
            about.format = FORMAT
            about.calls = tuple(
                _AboutCall(call.entry, call.shared, call.tolerances, call.noise)
                for call in self.calls
            )
        else:
            about.tolerances, about.noise = first.tolerances, first.noise
        # .npy has no bf16 or f8, so those go as unsigned integers of their width.
        stored: dict[str, Any] = {
            name: array if is_numpy_native(array.dtype) else array.view(f"u{array.itemsize}")
            for name, array in arrays.items()
        }
        file = io.BytesIO()
        small = sum(array.nbytes for array in arrays.values()) < 16 << 20
        save = np.savez_compressed if small else np.savez
        save(file, about=np.frombuffer(msgspec.json.encode(about), np.uint8), **stored)
        return file.getvalue()

    @classmethod
    def read(cls, path: Path) -> Self:
        kinds: dict[str, dict[int, Array]] = {}
        try:
            with path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as file:
                about = formats.decode(file["about"].tobytes(), _About, FORMAT, path)
                for name, dtype in about.dtypes.items():
                    kind, _, position = name.rpartition(".")
                    known = passable_dtype(dtype, f"{path}: {kind} {position}")
                    kinds.setdefault(kind, {})[int(position)] = file[name].view(known)
            return cls(_calls_in(about, kinds), about.reference, about.torch, about.files)
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise Fault(
                f"{path} is damaged, or not a file of stored values ({error}): "
                "restore it, or delete it and record again"
            ) from None


def _calls_in(about: _About, kinds: dict[str, dict[int, Array]]) -> tuple[CallValues, ...]:
    if about.format > 1 and not about.calls:
        raise ValueError(f"it has format {about.format} and lists no calls")
    state, calls = kinds.pop("argument", {}), []
    alone = _AboutCall("", tuple(state), about.tolerances, about.noise)
    for number, call in enumerate(about.calls or [alone]):
        prefix = f"call.{number}." * bool(about.calls)
        results, updated = (kinds.pop(prefix + kind, {}) for kind in ("result", "updated"))
        if updated.keys() - set(range(len(call.buffers))):
            raise ValueError("it updates an argument that it does not have")
        arguments = tuple(state[buffer] for buffer in call.buffers)
        settings = about.tolerance, about.check_arguments, call.tolerances, call.noise
        shared = call.buffers if about.calls else ()
        calls.append(
            CallValues(arguments, tuple(results.values()), updated, *settings, call.entry, shared)
        )
        state |= {call.buffers[n]: array for n, array in updated.items()}
    if kinds:
        raise ValueError(f"it holds values of no call: {', '.join(kinds)}")
    return tuple(calls)


def passable_dtype(name: str, subject: str) -> np.dtype[Any]:
    if name not in BY_NAME or not BY_NAME[name].label:
        raise Fault(f"{subject} is {name}, which cannot be passed to or from a module")
    return BY_NAME[name].numpy
