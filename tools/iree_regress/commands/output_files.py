"""Which files an output option may write, decided before the work starts."""

import os
import re
from pathlib import Path
from typing import Any

from iree_regress.records.results_file import FORMAT
from iree_regress.system import formats
from iree_regress.system.files import is_stream

# How each kind of text that a command writes, or ever wrote, begins.
_OPENINGS = {
    "--junit": r"<\?xml [^>]*>\s*<testsuites name=\"iree-regress\"",
    "--html": r"<!doctype html>.*<title>iree-regress: ",
    "--markdown": r"# Catalogue\s+Generated from golden/ by `iree-regress "
    r"|## Bisection of (?:`|<code>)"
    r"|# [❌✅] [^\n]*\n\s*(?:IREE|baseline) (?:`|<code>)",
}
# The keys that tell each command's JSON from a record, and from other programs' JSON.
_JSON_KEYS = (
    {"results", "faults"},
    {"results", "verdict"},
    {"repros", "counts"},
    {"repro", "changes"},
    {"repro", "ops_before"},
    {"problems"},
    {"findings"},
    {"toolchains"},
)
_REPRO_SUFFIXES = (".mlir", ".mlirbc", ".py", ".npz")


def why_not_writable(path: Path, flag: str) -> str:
    """Empty if `flag` may write this file: a new or empty one, a stream, or its earlier output."""
    if is_stream(path):
        return ""
    real = Path(os.path.realpath(path))
    if reason := why_not_a_place(path):
        return reason
    if real.exists() and real.stat().st_size and not _is_earlier_output(real, flag):
        return f"it is not an earlier output of {flag}; name another file, or remove this one"
    if real.suffix.lower() in _REPRO_SUFFIXES:
        return f"a {real.suffix} file is part of a repro, and {flag} needs a file of its own"
    return ""


def why_not_a_place(path: Path) -> str:
    """Empty if a new file may be written there."""
    real = Path(os.path.realpath(path))
    for each in (Path(os.path.abspath(path)), real):
        if any(p.name == "golden" and p.with_name("repros").is_dir() for p in each.parents):
            return "golden/ holds only records"
    folder = next(parent for parent in real.parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        return f"{folder} is not a writable folder"
    return ""


def _is_earlier_output(path: Path, flag: str) -> bool:
    """JSON of a newer format is a Fault."""
    with path.open("rb") as file:
        opening = file.read(2048).decode("utf-8-sig", errors="replace")
    if flag in _OPENINGS:
        return bool(re.match(_OPENINGS[flag], opening, re.DOTALL))
    if not opening.lstrip().startswith("{"):
        return False
    try:
        document = formats.decode(path.read_bytes(), dict[str, Any], FORMAT, path)
    except ValueError:
        return False
    return any(keys <= document.keys() for keys in _JSON_KEYS)
