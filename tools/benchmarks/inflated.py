"""Inputs far larger than the corpus's own."""

import json
import shutil
from pathlib import Path

import numpy as np

_WEIGHTS = 5
_ELEMENTS = 25_000_000  # of four bytes, at two hex digits each: a line of 200 MB


def write_huge_program(path: Path) -> None:
    """1 GB of text. Its check fails on purpose, so that the run keeps its files."""
    type = f"tensor<{_ELEMENTS}xf32>"
    lines = [
        "// RUN: FileCheck %s --input-file=%{ir:flow}",
        "// CHECK: never printed",
        f"func.func @main(%sum0: {type}) -> {type} {{",
    ]
    for n in range(_WEIGHTS):
        lines.append(f"  %weights{n} = arith.constant dense_resource<weights{n}> : {type}")
        lines.append(f"  %sum{n + 1} = arith.addf %sum{n}, %weights{n} : {type}")
    lines += [f"  return %sum{_WEIGHTS} : {type}", "}", "{-# dialect_resources: { builtin: {", ""]
    with path.open("w") as file:
        file.write("\n".join(lines))
        for n in range(_WEIGHTS):
            data = np.random.default_rng(n).random(_ELEMENTS, np.float32).tobytes().hex()
            file.writelines([",\n" * bool(n), f'weights{n}: "0x04000000', data, '"'])
        file.write("\n} } #-}\n")


def write_copies(corpus: Path, results: Path, copies: int, into: Path) -> None:
    """A corpus with each repro `copies` times, and the results of a run of it."""
    document = json.loads(results.read_text())
    rows = []
    for copy in (f"copy{n}" for n in range(copies)):
        for folder in ("repros", "golden"):
            shutil.copytree(corpus / folder, into / folder / copy)
        for row in document["results"]:
            repro = f"{copy}/{row['repro']}"
            rows.append(row | {"repro": repro, "path": str(into / "repros" / f"{repro}.mlir")})
    (into / "results.json").write_text(json.dumps(document | {"results": rows}))
