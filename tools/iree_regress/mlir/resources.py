"""The blobs behind `dense_resource`. A model's weights stay in their file until one is written."""

import mmap
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from iree_regress.mlir.ir import Op

Blobs = Mapping[str, bytes | memoryview]
"""By name, as hex digits; the first eight give the alignment."""

RESOURCE = re.compile(r'dense_resource<"?([^">]+)"?>')
_BLOB = re.compile(rb'"?([^\s":{,]+)"?\s*:\s*"0x')


def read_blobs(path: Path) -> Blobs:
    with path.open("rb") as file:
        text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    blobs = {}
    at = text.find(b"{-#")
    while at >= 0 and (found := _BLOB.search(text, at)):
        at = text.find(b'"', found.end())
        blobs[found[1].decode()] = memoryview(text)[found.end() : at]
    return blobs


def blobs_used(module: Op, blobs: Blobs) -> Blobs:
    texts = (text for op in module.walk() for text in op.entries.values())
    names = (n for text in texts if not text.startswith("dense<") for n in RESOURCE.findall(text))
    return {name: blobs[name] for name in names if name in blobs}


def section(blobs: Blobs) -> Iterator[bytes | memoryview]:
    """What follows the ops in a file."""
    if not blobs:
        return
    yield b"\n{-#\n  dialect_resources: {\n    builtin: {"
    for position, (name, digits) in enumerate(blobs.items()):
        key = name if re.fullmatch(r"[A-Za-z_][\w$.]*", name) else f'"{name}"'
        yield f'{"," * bool(position)}\n      {key}: "0x'.encode()
        yield digits
        yield b'"'
    yield b"\n    }\n  }\n#-}\n"
