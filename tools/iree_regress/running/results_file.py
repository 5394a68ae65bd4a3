"""The JSON that `run` and `history` write."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from iree_regress.files import write_atomically
from iree_regress.running.runner import Run

FORMAT = 1


def run_to_json(run: Run) -> dict[str, Any]:
    results = [
        assessment.result.to_json()
        | {"status": assessment.status, "reason": assessment.reason, "path": str(job.path)}
        for job, assessment in run.assessed
    ]
    return {
        "format": FORMAT,
        "results": results,
        "faults": list(map(asdict, run.troubles)),
        "interrupted": run.interrupted,
    }


def write_json(path: Path, document: dict[str, Any]) -> None:
    write_atomically(path, json.dumps(document, indent=1) + "\n")
