"""Replay nights on real releases against records that are cut short, and check their triage.

python tools/benchmarks/replay.py FOLDER LAST_RECORDED NIGHT,NIGHT... REPRO...
"""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from iree_regress.records.record import Entry, Record, load_record
from iree_regress.records.results_file import read_results
from iree_regress.records.rows import Row
from iree_regress.repro.corpus import default_corpus, load_repro
from iree_regress.toolchain.versions import Version


def copy_with_short_record(id: str, folder: Path, last: Version) -> Record:
    """Returns the whole record."""
    corpus, record = default_corpus(), load_record(load_repro(id))
    for path in corpus.glob(f"*/{id}.*"):
        copy = folder / path.relative_to(corpus)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
        if (inputs := path.with_name("Inputs")).is_dir():
            shutil.copytree(inputs, copy.with_name("Inputs"), dirs_exist_ok=True)
    short = replace(record, entries=tuple(e for e in record.entries if e.version <= last))
    (folder / f"golden/{id}.json").write_text(short.to_text())
    return record


def last_change(row: Row, record: Record) -> str:
    """The first release of the stretch that ends with this result, by the whole record."""

    def state(entry: Entry) -> object:
        return entry.outcome, entry.fingerprint.bug

    night = Version.parse(row.result.iree)
    lane = [entry for entry in record.variant(row.result.requested) if entry.version <= night]
    first = lane.pop()
    while lane and state(lane[-1]) == state(first):
        first = lane.pop()
    return first.version.name


def replay(folder: Path, last: Version, nights: Sequence[str], ids: Sequence[str]) -> None:
    records = {id: copy_with_short_record(id, folder, last) for id in ids}
    baseline: list[str] = []
    for night in nights:
        results = f"{night}.json"
        for arguments in (
            ["run", "--iree", night, "--triage=3600", "--json", results],
            ["report", results, "--html", f"{night}.html", "--markdown", f"{night}.md"],
        ):
            command = [sys.executable, "-m", "iree_regress", *arguments, *baseline]
            subprocess.run(command, cwd=folder, stdout=sys.stderr)
        baseline = ["--baseline", results]
        for row in read_results(folder / results).findings:
            recorded = last_change(row, records[row.result.repro])
            print(f"{row.status} {row.result.repro} [{row.setting}]: {row.boundary}")
            print(f"  the whole record has this result from {recorded} on", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    replay(Path(sys.argv[1]), Version.parse(sys.argv[2]), sys.argv[3].split(","), sys.argv[4:])
