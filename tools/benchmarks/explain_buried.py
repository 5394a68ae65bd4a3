"""`explain` on bugs of the corpus that are buried in generated ops: python explain_buried.py DIR

The bugs are drawn at random. Each gets another size, other names and a random depth, and loses its
comments. One that no longer shows is passed over before `explain` sees it.
"""

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bury import bury
from iree_regress.evaluation.evaluate import evaluate_uncached
from iree_regress.evaluation.plan import make_plan
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.explaining.explain import Explainer
from iree_regress.explaining.programs import Program
from iree_regress.explaining.wording import explanation_lines
from iree_regress.failures.failure import Outcome
from iree_regress.mlir import syntax
from iree_regress.mlir.places import Place
from iree_regress.mlir.tensor_types import sizes_in
from iree_regress.recognising.known_bugs import KnownBug, KnownBugs, Match
from iree_regress.recognising.sighting import OtherReleases, Sighting
from iree_regress.records.record import Entry
from iree_regress.reference.worker import compute
from iree_regress.repro.corpus import default_corpus
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.releases import RELEASES
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain
from metering import cpu_seconds, print_heading, print_row

OPS = 200
KINDS = {"wrong": (Outcome.WRONG,), "compile": (Outcome.ERROR, Outcome.CRASH)}
NOT_BURIED = ("INPUT", "DEVICES", "RUN-FLAGS", "REFERENCE", "ENTRY", "EXPECT")


@dataclass(frozen=True)
class Buried:
    bug: KnownBug
    entry: Entry
    path: Path
    places: list[Place]
    change: str


class AlsoWithout(KnownBugs):
    """Matches a second time, as if the corpus lacked one repro."""

    def __init__(self, known: KnownBugs, absent: KnownBug) -> None:
        super().__init__(known.bugs)
        self.rest = KnownBugs([bug for bug in known.bugs if bug is not absent])
        self.sure_without: list[str] = []

    def matches(self, sighting: Sighting) -> list[Match]:
        self.sure_without = [m.bug.repro.id for m in self.rest.matches(sighting) if m.sure]
        return super().matches(sighting)


def result_of(path: Path, target: str, toolchain: Toolchain) -> Result:
    with Session() as session:
        plan = make_plan(Repro.load(path), Target.parse(target), toolchain, (), session)
        reference = plan.recipe.reference
        return evaluate_uncached(plan, compute(reference, "") if reference else None)


def resized(bug: KnownBug, folder: Path, generator: random.Random) -> Iterator[tuple[Path, str]]:
    """With one size doubled wherever that number stands, in the program and its reference."""
    repro = bug.repro
    program = syntax.outline(repro.path)
    flags = [line for line in repro.path.read_text().splitlines() if line.startswith("// FLAGS")]
    sizes = sorted({size for size in sizes_in(program) if size > 1})
    for size in generator.sample(sizes, min(2, len(sizes))):
        number = re.compile(rf"(?:(?<![\w.%#@-])|(?<=[\d?]x)){size}(?![\d.])")
        path = folder / "resized.mlir"
        path.write_text("\n".join([*flags, number.sub(str(2 * size), program)]))
        path.with_suffix(".py").unlink(missing_ok=True)
        if repro.references and any(shown.mismatches for shown in bug.shown):
            reference = repro.references[0].read_text()
            path.with_suffix(".py").write_text(number.sub(str(2 * size), reference))
        yield path, f"{size} to {2 * size}"


def buried(bug: KnownBug, kind: str, folder: Path, seed: int) -> Buried | None:
    """On the newest release that has the bug."""
    generator = random.Random(f"{seed} {bug.repro.id}")
    entries = [e for e in bug.record.entries if e.target in ("cpu", "rocm") and not e.flags]
    bad = [e for e in entries if e.reproduced and e.outcome in KINDS[kind]]
    if not bad or bug.repro.plain or any(map(bug.repro.named, NOT_BURIED)):
        return None
    entry = max(bad, key=lambda e: (e.version, e.target == "cpu"))
    good = [e for e in entries if e.outcome is Outcome.PASS and e.ran]
    toolchain, path = Toolchain.release(entry.version), folder / "model.mlir"
    folder.mkdir(parents=True, exist_ok=True)
    for small, change in resized(bug, folder, generator):
        with suppress(Exception):  # The new size may fit neither IREE nor torch.
            path.with_suffix(".py").unlink(missing_ok=True)
            places = bury(Repro.load(small), path, toolchain, OPS, seed, generator.random())
            result = result_of(path, entry.target, toolchain)
            if result.outcome is not entry.outcome or not bug.describes(result.failures[0]):
                continue
            # Where some release passes, it shows that the edited reference still fits.
            if kind == "wrong" and good:
                witness = max(good, key=lambda e: e.version)
                if result_of(small, witness.target, Toolchain.release(witness.version)).failures:
                    continue
            return Buried(bug, entry, path, places, change)
    return None


def measure(case: Buried, known: KnownBugs) -> Counter[str]:
    both, releases = AlsoWithout(known, case.bug), OtherReleases(map(Toolchain.release, RELEASES))
    toolchains, started = [Toolchain.release(case.entry.version)], cpu_seconds()
    with Session() as session:
        explanation = Explainer(both, releases, session, 1).explain(
            case.path.name, Program(Repro.load(case.path)), [case.entry.target], toolchains, ()
        )
    case.path.with_suffix(".txt").write_text("\n".join(explanation_lines(explanation)) + "\n")
    (finding,) = explanation.findings
    first = next((match for match in finding.matches if not match.ruled_out), None)
    met = {
        "right op": finding.where in case.places,
        "right bug first": bool(first and first.bug is case.bug),
        "sure of it": bool(first and first.bug is case.bug and first.sure),
        "sure without it": bool(both.sure_without),
    }
    print_row(
        case.bug.repro.id,
        f"{case.entry.outcome} on {case.entry.target} {case.entry.version}, size {case.change}",
        f"{finding.where and finding.where.op} of {len(finding.group) or 1}",
        "yes" if met["right op"] else "no",
        f"{first.bug.repro.id}{', sure' * first.sure}" if first else "none",
        ", ".join(both.sure_without) or "none",
        f"{cpu_seconds() - started:.0f}",
    )
    return Counter({"bugs": 1, **{key: int(value) for key, value in met.items()}})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--each", type=int, default=6, help="how many bugs of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", action="append", default=[], metavar="ID")
    parser.add_argument("--but", action="append", default=[], metavar="ID")
    given = parser.parse_args()
    corpus, totals = KnownBugs.of(default_corpus()), Counter[str]()
    drawn = [b for b in corpus.bugs if b.repro.id in given.only or not given.only]
    drawn = [b for b in drawn if b.repro.id not in given.but]
    drawn.sort(key=lambda bug: random.Random(f"{given.seed} {bug.repro.id}").random())
    print_heading("Repro", "Buried as", "Op", "Right", "First match", "Sure without it", "CPU s")
    for name in KINDS:
        cases = (buried(b, name, given.folder / name / b.repro.id, given.seed) for b in drawn)
        for _, each in zip(range(given.each), filter(None, cases), strict=False):
            try:
                totals.update(measure(each, corpus))
            except Fault as fault:
                totals.update(["bugs"])
                print_row(each.bug.repro.id, fault)
    print(", ".join(f"{key}: {count}" for key, count in totals.items()))
    misses = {key: totals["bugs"] - totals[key] for key in ("right op", "right bug first")}
    is_met = misses["right op"] <= 1 and misses["right bug first"] <= 2
    sys.exit(0 if is_met and not totals["sure without it"] else 1)
