"""How the CPU time of reading a report grows with its size, on inputs that strain each pattern.

    python tools/benchmarks/report_reading.py [BYTES]

Each case is read at BYTES and at ten times that, as a report and as a file of IR. Linear growth
gives a ratio of 10 or less. The exit status is 1 if any case is far above that.
"""

import itertools
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from iree_regress.adding.report.guesses import Overrides, read
from iree_regress.adding.sources.gathering import Gatherer
from iree_regress.system.faults import Fault

FUNCTION = "func.func @main() {\n"
OPENINGS = ("", FUNCTION, f'{FUNCTION}a.b "', "`", "iree-compile -a ", "Version information\n")
REPEATED = (
    *(" ", "\n", " \n", "a", "A", "1", "1.", "a.", "a-", "a/", "/", ">", "> ", "`", "(", "{", "["),
    *('"', '\\"', "\\\n", "-", "_", "%", "%a = b.c\n", "#a = 1\n", "// a\n", "```\n", "\x1b["),
    *("fail", "compil", "torch", "iree ", "error: ", "Assertion ", "://", "http://a", "&a="),
    *("A=(\n", 'A="\n', "A=b\n$A ", "iree-compile -a ", "--iree-a ", "iree-run-module -a "),
    *("Version information", "fixed in 3.1.0 ", "expected ", "INTERNAL;\n", "1xf32=", "[1 "),
    *("iVBORw0KGgo+/A", "import torch\n", "a::", "Running pass '", "should be ", "data:image/"),
)
NOTICEABLE = 0.05
TOO_STEEP = 30


def seconds(opening: str, piece: str, suffix: str, size: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"report{suffix}")
        path.write_text(f"{opening}{piece * (size // len(piece))}`x // y\n}}\n")
        started = time.process_time()
        with suppress(Fault):
            gatherer = Gatherer(Path(folder), [])
            gatherer.add_source(str(path))
            read(gatherer.material, Overrides())
        return time.process_time() - started


def main(size: int = 2000) -> int:
    rows = []
    for case in itertools.product(OPENINGS, REPEATED, (".md", ".mlir")):
        small, large = seconds(*case, size), seconds(*case, 10 * size)
        rows.append((large / small if large > NOTICEABLE else 0, large, case))
    print(f"{len(rows)} cases; the slowest takes {max(row[1] for row in rows):.2f} s")
    for ratio, large, case in sorted(rows, reverse=True)[:10]:
        print(f"{ratio:6.1f} times, to {large:.2f} s: {case}")
    return int(max(rows)[0] > TOO_STEEP)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
