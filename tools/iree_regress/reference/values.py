"""A reference's inputs and outputs, and their file: an .npz with nothing pickled."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from iree_regress.mlir.dtypes import dtype_named, is_numpy_native
from iree_regress.system.faults import Fault

Array = NDArray[Any]

FORMAT = 1


@dataclass(frozen=True)
class Values:
    arguments: tuple[Array, ...]
    results: tuple[Array, ...]
    updated: dict[int, Array]
    """The arguments that the reference changed, by position, after the call."""
    tolerance: tuple[float, float] | None = None
    check_arguments: bool = True
    reference: str = ""
    """The digest of the reference that gave them."""
    torch: str = ""

    def to_bytes(self) -> bytes:
        arrays = {f"argument.{n}": array for n, array in enumerate(self.arguments)}
        arrays |= {f"result.{n}": array for n, array in enumerate(self.results)}
        arrays |= {f"updated.{n}": array for n, array in self.updated.items()}
        about = {
            "format": FORMAT,
            "reference": self.reference,
            "torch": self.torch,
            "tolerance": self.tolerance,
            "check_arguments": self.check_arguments,
            "dtypes": {name: array.dtype.name for name, array in arrays.items()},
        }
        # .npy has no bf16 or f8, so those go as unsigned integers of their width.
        stored: dict[str, Any] = {
            name: array if is_numpy_native(array.dtype) else array.view(f"u{array.itemsize}")
            for name, array in arrays.items()
        }
        file = io.BytesIO()
        small = sum(array.nbytes for array in arrays.values()) < 16 << 20
        save = np.savez_compressed if small else np.savez
        save(file, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **stored)
        return file.getvalue()

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with path.open("rb") as stream, np.load(stream, allow_pickle=False) as file:
                about = json.loads(file["about"].tobytes())
                if about["format"] > FORMAT:
                    raise Fault(f"{path} is from a newer iree-regress: upgrade to read it")
                kinds: dict[str, dict[int, Array]] = {"argument": {}, "result": {}, "updated": {}}
                for name, dtype in about["dtypes"].items():
                    kind, _, position = name.partition(".")
                    kinds[kind][int(position)] = file[name].view(dtype_named(dtype))
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise Fault(f"{path} is damaged ({error}): restore it, or record again") from None
        return cls(
            tuple(kinds["argument"].values()),
            tuple(kinds["result"].values()),
            kinds["updated"],
            about["tolerance"] and tuple(about["tolerance"]),
            about["check_arguments"],
            about["reference"],
            about["torch"],
        )
