"""Stands in for FileCheck under `lint --mutate`, and calls the real one on another input.

The first argument is a JSON list of folders with the dumps of other programs. FileCheck counts as
objecting if it rejects three in four of them, since a few may rightly have the same op.

With an empty list, every letter of the input is blanked out, so that no op or name is right, and
the text of each CHECK-NOT is put in front, so that a file with only those can object too.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path


def mutated(text: bytes, checks: bytes) -> bytes:
    forbidden = re.findall(rb"-NOT: *(.*)", checks)
    planted = b"".join(_an_instance(pattern) + b"\n" for pattern in forbidden)
    return planted + re.sub(rb"[A-Za-z_]", b"~", text)


def _an_instance(pattern: bytes) -> bytes:
    def island(match: re.Match[bytes]) -> bytes:
        first_choice = match[1].strip(b"()").split(b"|")[0]
        return first_choice if re.fullmatch(rb"\w+", first_choice) else b"0"

    return re.sub(rb"\{\{(.*?)\}\}", island, pattern)


def _counterpart(name: str, folder: Path) -> bytes:
    """The dump of this name. What was piped in could be any of them, so it gets them all."""
    dumps = sorted(folder.iterdir())
    return b"".join(dump.read_bytes() for dump in [d for d in dumps if d.name == name] or dumps)


def _accepts(command: list[str], text: bytes) -> bool:
    return subprocess.run(command, input=text, capture_output=True).returncode == 0


def passes(others: list[Path], command: list[str]) -> bool:
    joined = re.sub(r"\0--?input-file\0", "\0--input-file=", "\0".join(command)).split("\0")
    named = [word for word in joined if re.match(r"--?input-file=", word)]
    rest = [word for word in joined if word not in named]
    path = Path(named[0].partition("=")[2]) if named else None
    text = path.read_bytes() if path else sys.stdin.buffer.read()
    if others:
        texts = (_counterpart(path.name if path else "", folder) for folder in others)
        return 4 * sum(_accepts(rest, other) for other in texts) > len(others)
    checks = b"".join(Path(word).read_bytes() for word in rest[1:] if os.path.isfile(word))
    return _accepts(rest, mutated(text, checks))


if __name__ == "__main__":
    sys.exit(not passes(list(map(Path, json.loads(sys.argv[1]))), sys.argv[2:]))
