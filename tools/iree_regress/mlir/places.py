"""Where an op comes from, by its MLIR location."""

import re
from dataclasses import dataclass
from pathlib import PurePath
from typing import Self

from iree_regress.mlir.ir import Op, qualified_name
from iree_regress.mlir.scanner import STRING, unquoted

LIBRARY = "site-packages/"
_PART = re.compile(rf"({STRING})(?::(\d+))?")
_IN_A_LIBRARY = re.compile(r".*(?:site|dist)-packages/")


@dataclass(frozen=True)
class Place:
    op: str = ""
    module: str = ""
    """The name in its location, which an export makes the path of its nn.Module."""
    location: str = ""
    """FILE:LINE, the innermost outside installed libraries."""
    inside: str = ""
    """FILE:LINE in a library that this line calls, if the op was made there."""

    @classmethod
    def of(cls, op: Op) -> Self:
        parts = [(unquoted(text), line) for text, line in _PART.findall(op.location)]
        frames = [(file, line) for file, line in parts if line]
        own = next((frame for frame in frames if not _IN_A_LIBRARY.match(frame[0])), None)
        first = frames[0] if frames else None
        return cls(
            qualified_name(op),
            next((name for name, line in parts if not line), ""),
            _shown(own or first),
            _shown(first) if own and own != first else "",
        )

    def __str__(self) -> str:
        parts = [("", self.op), ("in ", self.module), ("at ", self.location)]
        inside = f" (inside {self.inside})" if self.inside else ""
        return " ".join(word + text for word, text in parts if text) + inside


def _shown(frame: tuple[str, str] | None) -> str:
    if not frame:
        return ""
    file = PurePath(_IN_A_LIBRARY.sub("", frame[0]))
    return f"{file.name if file.is_absolute() else file}:{frame[1]}"
