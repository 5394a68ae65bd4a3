"""iree-regress list"""

import sys
from collections import Counter
from pathlib import Path

import click

from iree_regress.commands import FAULT, options
from iree_regress.commands.terminal import say
from iree_regress.records.proof import Proof, fails_on, passes_on, proof_of
from iree_regress.records.record import load_record
from iree_regress.repro.corpus import find_repros, load_all
from iree_regress.running.ranges import version_ranges
from iree_regress.running.results_file import write_json


@click.command("list")
@options.paths
@options.json_file
def command(paths: tuple[str, ...], json_file: Path | None) -> None:
    """List the repros and what their records prove."""
    repros, faults = load_all(find_repros(paths))
    width = max((len(repro.id) for repro in repros), default=0)
    rows = []
    for repro in repros:
        record = load_record(repro)
        proof = proof_of(repro, record)
        say(f"{repro.id:<{width}}  {proof:<10} {version_ranges(fails_on(record))}".rstrip())
        rows.append(
            {
                "repro": repro.id,
                "path": str(repro.path),
                "summary": repro.summary,
                "issues": repro.issues,
                "tags": repro.tags,
                "numeric": bool(repro.references),
                "proof": proof,
                "fails_on": list(map(str, fails_on(record))),
                "passes_on": list(map(str, passes_on(record))),
            }
        )
    counts = Counter(row["proof"] for row in rows)
    say(f"\n{len(rows)} repros: " + ", ".join(f"{counts[p]} {p}" for p in Proof if counts[p]))
    if json_file:
        write_json(json_file, {"format": 1, "repros": rows})
    for fault in faults.values():
        say(f"error: {fault}", err=True)
    sys.exit(FAULT if faults else 0)
