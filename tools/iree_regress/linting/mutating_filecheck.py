"""Stands in for FileCheck under `lint --mutate`: mutates the input, then calls the real one.

Every letter is blanked out, so that no op or name is right, and the text of each CHECK-NOT is put
in front, so that a file with only those can object too.
"""

import os
import re
import sys
import tempfile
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


def main(command: list[str]) -> None:
    joined = re.sub(r"\0--?input-file\0", "\0--input-file=", "\0".join(command)).split("\0")
    named = [word for word in joined if re.match(r"--?input-file=", word)]
    rest = [word for word in joined if word not in named]
    text = Path(named[0].partition("=")[2]).read_bytes() if named else sys.stdin.buffer.read()
    checks = b"".join(Path(word).read_bytes() for word in rest[1:] if os.path.isfile(word))
    with tempfile.NamedTemporaryFile(delete=False) as file:
        file.write(mutated(text, checks))
    os.execv(rest[0], [*rest, f"--input-file={file.name}"])


if __name__ == "__main__":
    main(sys.argv[1:])
