"""Bury bugs of the corpus, reduce them, and print a table: python measure_reduction.py DIR

Exits 1 if a result has more than 15 ops, or another history than its repro on either side of the
fix. DIR keeps the programs.
"""

import argparse
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from bury import bury
from iree_regress.evaluation.evaluate import evaluate
from iree_regress.repro.corpus import load_repro
from iree_regress.repro.repro import Repro
from iree_regress.system import process
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.targets import Target

MOST_OPS = 15


@dataclass(frozen=True)
class Case:
    repro: str
    target: str
    last_bad: str
    first_good: str
    against: bool = False


CASES = (
    Case("consteval/resource_slice_fold", "cpu", "3.0.0", "3.1.0"),
    Case("reduction/cumsum_with_dtype", "cpu", "3.3.0", "3.4.0"),
    Case("matmul/single_result_undistributed_copy", "rocm", "3.6.0", "3.7.0"),
    Case("quantization/i4_extract_hang", "cpu", "20240129.785", "20240226.813"),
    Case("elementwise/remainder_negative", "cpu", "20240724.964", "20240828.999"),
    Case("matmul/transposing_extend_dropped", "cpu", "20240828.999", "20241104.1068", against=True),
)


def history(repro: Repro, case: Case) -> str:
    releases = map(select_toolchain, (case.last_bad, case.first_good))
    results = (evaluate(repro, Target.parse(case.target), release) for release in releases)
    return ", ".join("the bug" if r.reproduced else str(r.outcome) for r in results)


def measure(case: Case, folder: Path) -> bool:
    repro = load_repro(case.repro)
    buried, reduced = (folder / kind / repro.path.name for kind in ("buried", "reduced"))
    summary = reduced.with_suffix(".json")
    buried.parent.mkdir(parents=True, exist_ok=True)
    bury(repro, buried, select_toolchain(case.last_bad))
    argv = [sys.executable, "-m", "iree_regress", "reduce", str(buried), "-o", str(reduced)]
    argv += ["--iree", case.last_bad, "--target", case.target, "--json", str(summary)]
    finished = process.run([*argv, *["--against", case.first_good] * case.against])
    if not finished.ok:
        print(f"| {case.repro} | {finished.last_lines()} |", flush=True)
        return False
    done = json.loads(summary.read_text())
    before, after = history(repro, case), history(Repro.load(reduced), case)
    cells = [case.repro, done["symptom"].partition(":")[0], done["target"], case.last_bad]
    cells += [f"{done['ops_before']} -> {done['ops_after']}", str(done["candidates"])]
    cells += [f"{done['seconds']:.0f}", f"{finished.cpu_seconds:.0f}"]
    print(f"| {' | '.join(cells)} | {after if after == before else f'{after}, not {before}'} |")
    return bool(done["ops_after"] <= MOST_OPS) and after == before


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-k", default="", help="only repros whose ID holds this")
    given = parser.parse_args()
    if not (chosen := [case for case in CASES if given.k in case.repro]):
        parser.error(f"no case's ID holds '{given.k}'")
    print("| Repro | Bug | Target | IREE | Ops | Candidates | Wall s | CPU s | Around the fix |")
    print("|---" * 9 + "|", flush=True)
    met = [measure(case, given.folder.absolute()) for case in chosen]
    sys.exit(0 if all(met) else 1)
