"""Reduce a real model that fails, and `add` it where it works: python measure_model.py DIR

Exits 1 if the result has more than 15 ops or 10 KB, or if `add` finds a bug. It needs
`transformers`, downloads the model, and leaves 3 GB in DIR.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path

from iree_regress.system import process
from metering import COLUMNS, metered, print_heading, print_row

MODEL = Path(__file__).with_name("smollm.py")
IREE = "3.14.0"
MOST_OPS, MOST_BYTES = 15, 10_000
STEPS = ("reduce", "float32", "bfloat16")


def reduce(folder: Path) -> bool:
    whole, reduced, summary = (folder / n for n in ("whole.mlir", "reduced.mlir", "reduced.json"))
    if not whole.exists() and not (export := process.run([sys.executable, MODEL, whole])).ok:
        sys.exit(export.last_lines())
    run = metered("reduce", whole, "-o", reduced, "--iree", IREE, "--json", summary, "-j", "2")
    (folder / "reduce.log").write_text(run.finished.output)
    if not run.finished.ok:
        sys.exit(run.finished.last_lines())
    done = json.loads(summary.read_text())
    before, after = whole.stat().st_size, reduced.stat().st_size
    sizes = f"{done['ops_before']:,} ops, {before:,} bytes to {done['ops_after']}, {after:,}"
    print_row("reduce", f"{sizes}; {done['candidates']} candidates", *run.cells)
    return bool(done["ops_after"] <= MOST_OPS and after <= MOST_BYTES)


def add(folder: Path, dtype: str) -> bool:
    corpus, model = folder / dtype, folder / f"smollm_{dtype}.py"
    shutil.rmtree(corpus, ignore_errors=True)
    (corpus / "repros").mkdir(parents=True)
    model.write_text(MODEL.read_text().replace("torch.float32", f"torch.{dtype}"))
    run = metered("add", model, "--into", corpus, "--iree", IREE, "-j", "2")
    (folder / f"{dtype}.log").write_text(run.finished.output)
    print_row(f"add, {dtype}", run.finished.last_lines(1), *run.cells)
    records = [json.loads(path.read_text()) for path in corpus.glob("golden/**/*.json")]
    return run.finished.ok and bool(records) and "reproduced on" not in run.finished.output


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=STEPS, action="append")
    given = parser.parse_args()
    (folder := given.folder.absolute()).mkdir(parents=True, exist_ok=True)
    print_heading("Command", "Result", *COLUMNS)
    met = [reduce(folder) if s == "reduce" else add(folder, s) for s in given.only or STEPS]
    sys.exit(0 if all(met) else 1)
