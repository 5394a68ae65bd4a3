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

from iree_regress.mlir.dtypes import BY_NAME, is_numpy_native
from iree_regress.system import formats
from iree_regress.system.faults import Fault
from iree_regress.system.reads import Reads

Array = NDArray[Any]
Tolerance = tuple[float, float]
"""As (rtol, atol)."""

FORMAT = 1


class _About(msgspec.Struct):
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


@dataclass(frozen=True)
class Values:
    arguments: tuple[Array, ...]
    results: tuple[Array, ...]
    updated: dict[int, Array]
    """The arguments that the reference changed, by position, after the call."""
    tolerance: Tolerance | None = None
    check_arguments: bool = True
    reference: str = ""
    """The digest of the reference that gave them."""
    torch: str = ""
    tolerances: dict[str, Tolerance] = field(default_factory=dict)
    """A TOLERANCE that is given by subject."""
    noise: dict[str, float] = field(default_factory=dict)
    """By subject, where it was measured: torch's own rounding error, beyond rtol."""
    files: dict[str, str] | None = field(default_factory=dict)
    """In golden/: what the reference read, by paths from its folder. None if it was not watched."""
    reads: Reads = field(default_factory=Reads)
    """What they came from on this machine. It is not in their file."""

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

    def to_bytes(self) -> bytes:
        arrays = {f"argument.{n}": array for n, array in enumerate(self.arguments)}
        arrays |= {f"result.{n}": array for n, array in enumerate(self.results)}
        arrays |= {f"updated.{n}": array for n, array in self.updated.items()}
        dtypes = {name: array.dtype.name for name, array in arrays.items()}
        about = _About(FORMAT, dtypes=dtypes, **{name: getattr(self, name) for name in _SHARED})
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
        kinds: dict[str, dict[int, Array]] = {"argument": {}, "result": {}, "updated": {}}
        try:
            with path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as file:
                about = formats.decode(file["about"].tobytes(), _About, FORMAT, path)
                for name, dtype in about.dtypes.items():
                    kind, _, position = name.partition(".")
                    known = passable_dtype(dtype, f"{path}: {kind} {position}")
                    kinds[kind][int(position)] = file[name].view(known)
            if kinds["updated"].keys() - kinds["argument"].keys():
                raise ValueError("it updates an argument that it does not have")
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise Fault(
                f"{path} is damaged, or not a file of stored values ({error}): "
                "restore it, or delete it and record again"
            ) from None
        return cls(
            tuple(kinds["argument"].values()),
            tuple(kinds["result"].values()),
            kinds["updated"],
            **{name: getattr(about, name) for name in _SHARED},
        )


_SHARED = [name for name in _About.__struct_fields__ if name not in ("format", "dtypes")]


def passable_dtype(name: str, subject: str) -> np.dtype[Any]:
    if name not in BY_NAME or not BY_NAME[name].label:
        raise Fault(f"{subject} is {name}, which cannot be passed to or from a module")
    return BY_NAME[name].numpy
