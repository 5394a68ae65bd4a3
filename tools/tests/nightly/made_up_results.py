"""Result files for `report`, which never needs to know how they came about."""

import json
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner

from iree_regress.commands import cli

HOSTILE = (
    "error: </pre></script><script>document.title='taken'</script> ``` | ![x](y) \x1b[31m\x00 &lt;"
)


def row(repro, status="ok", outcome=None, **more):
    """With only the keys that every release writes."""
    outcome = outcome or ("pass" if status in ("ok", "fixed") else "error")
    return {
        "repro": repro,
        "target": "cpu",
        "iree": "3.3.0",
        "flags": [],
        "outcome": outcome,
        "reproduced": outcome != "pass",
        "status": status,
        "ran": False,
        "diagnosis": "" if outcome == "pass" else "error: it broke",
        "metrics": {},
        "seconds": 0.4,
        "cached": False,
    } | more


def write(path, *rows, **more):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"format": 1, "results": rows, "faults": []} | more))
    return path


@dataclass
class Reported:
    code: int
    text: str
    folder: Path

    def __getitem__(self, suffix):
        return (self.folder / f"report.{suffix}").read_text()


def report(folder, *arguments):
    """In this process, since it starts no other. It writes every format into `folder`."""
    formats = {"--html": "html", "--markdown": "md", "--junit": "xml", "--json": "json"}
    outputs = [f"{flag}={folder}/report.{suffix}" for flag, suffix in formats.items()]
    done = CliRunner().invoke(cli, ["report", *map(str, arguments), *outputs])
    assert "Traceback" not in done.output, done.output
    return Reported(done.exit_code, done.output, folder)
