"""A stranger's IR and prose, made into something that only is compiled or read."""

import re
from pathlib import Path

from iree_regress.adding.flags import stays_in
from iree_regress.mlir import source
from iree_regress.mlir.scanner import without_comments
from iree_regress.system.faults import Fault

# With these, IR makes the compiler write a file or run a pass of its choice, as a flag could.
_OUTWARD_NAMES = (
    b"static_library_output",
    b"apply_registered_pass",
    b"tuning_spec_mlirbc",
    b"preprocessing_pipeline",
    b"pass_pipeline",
)
_PIPELINE = re.compile(rb'(?:preprocessing_pipeline = )?#[\w.]+_pipeline<"([^"]*)">')
_ESCAPED_NAME = re.compile(rb'"(?=[\w.]*\\[0-9a-fA-F]{2})[\w.\\]*+"\s*(?:[=(]|$)')


def copy_without_comments(program: Path, copy: Path, *, trust: bool = False) -> None:
    """Directives are comments, so none of a stranger's outlives this."""
    with program.open("rb") as original, copy.open("wb") as file:
        last = b"\n"
        for saved in original:
            for line in map(_code, source.tidy(saved).splitlines(keepends=True)):
                if not trust and (name := _outward_name(line)):
                    raise Fault(f"its {name} could write a file; --trust keeps it")
                file.write(line)
                last = line[-1:] or last
        file.write(b"" if last == b"\n" else b"\n")


def as_prose(text: str) -> str:
    """One line in which neither this tool, lit nor FileCheck finds a directive."""
    words = "".join(c if c.isprintable() else " " for c in text).split()
    return re.sub(r"(?<=[A-Z)}]):+|(?<=/)/+", "", " ".join(words))[:160]


def _code(line: bytes) -> bytes:
    if b"//" not in line:
        return line
    code = without_comments(line.decode(errors="replace")).rstrip()
    # What is left stands in a string, where an escape means the same.
    return re.sub(r"/(?=/+\s*[A-Z])", r"\\2F", f"{code}\n").encode() if code else b""


def _outward_name(line: bytes) -> str:
    if b"\\" in line and _ESCAPED_NAME.search(line):
        return "name with an escape in it"
    if b"_pipeline" in line:
        line = _PIPELINE.sub(lambda m: b"" if stays_in(m[1].decode("latin-1")) else m[0], line)
    return next((name.decode() for name in _OUTWARD_NAMES if name in line), "")
