"""`--record` loses nothing, and records only what was run."""

import io
import json

import numpy as np
import pytest

from iree_regress.records import recording
from iree_regress.records.recording import record_results, take_snapshots
from iree_regress.reference.oracle import expected_values
from iree_regress.repro.corpus import load_repro
from iree_regress.system.faults import Fault
from support import IDENTITY, reference, result_of

RECORD = ("history", "repros", "--record", "--iree", "installed", "--target", "cpu")
BORROWED = "gather/embedding_widened_table"


def golden(project):
    return {path: path.read_bytes() for path in project.root.glob("golden/**/*.*")}


@pytest.mark.parametrize("values_are_stored", [True, False])
def test_a_reference_that_went_missing(project, values_are_stored):
    project.borrow(BORROWED).with_suffix(".py").unlink()
    program = project.root / f"repros/{BORROWED}.mlir"
    program.write_text(IDENTITY)
    if not values_are_stored:
        (project.root / f"golden/{BORROWED}.npz").unlink()
    before = golden(project)
    for command in (("run", "--target", "cpu"), (*RECORD, "--accept")):
        ran = project.cli(*command)
        assert (ran.code, "it had a reference" in ran.text) == (2, True)
    assert golden(project) == before


def of_format(number):
    file = io.BytesIO()
    about = {"format": number, "reference": "", "torch": "", "tolerance": None}
    about |= {"check_arguments": True, "dtypes": {}}
    np.savez(file, about=np.frombuffer(json.dumps(about).encode(), np.uint8))
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "complaint"),
    [(of_format(99), "newer"), (of_format(2), "lists no calls"), (b"mine", "damaged")],
    ids=["newer", "mislabelled", "foreign"],
)
def test_values_that_cannot_be_read_are_not_replaced(project, data, complaint):
    project.borrow(BORROWED)
    (project.root / f"golden/{BORROWED}.npz").write_bytes(data)
    before = golden(project)
    ran = project.cli(*RECORD)
    assert (ran.code, complaint in ran.text, golden(project)) == (2, True, before)


def test_two_entries_that_disagree(project):
    project.add("a", IDENTITY)
    shared = {"target": "cpu", "flags": [], "iree": ["3.3.0"]}
    entries = [shared | {"outcome": outcome} for outcome in ("pass", "crash")]
    record = {"format": 1, "digest": "", "seconds": 1, "entries": entries}
    project.write("golden/a.json", json.dumps(record))
    before = golden(project)
    for command in (("run", "--target", "cpu"), RECORD):
        ran = project.cli(*command)
        assert (ran.code, "entries 1 (pass) and 2 (crash)" in ran.text) == (2, True)
    assert golden(project) == before


def test_a_helper_that_changes(project, monkeypatch):
    path = project.add("a", IDENTITY, "from pack import ops\n" + reference("return x * ops.N"))
    project.write("repros/pack/ops.py", "N = 1")
    assert project.cli(*RECORD).code == 0
    recorded, repro = golden(project), load_repro(path)
    assert len(recorded) == 2

    snapshot, passed = take_snapshots([repro])[path], result_of(path)
    project.write("repros/pack/ops.py", "N = 2")
    with pytest.raises(Fault, match=r"ops\.py was edited while it ran"):
        record_results(repro, [passed], snapshot)
    assert project.cli(*RECORD).code == 1
    assert golden(project) == recorded

    def killed_after_one_file(path, data, write=recording.write_atomically):
        write(path, data)
        raise KeyboardInterrupt

    monkeypatch.setattr(recording, "write_atomically", killed_after_one_file)
    with pytest.raises(KeyboardInterrupt):
        record_results(repro, [result_of(path)], accept=True)
    assert expected_values(repro, repro.references[0]).calls[0].results[0][0] == 2
    assert project.cli("run", "--target", "cpu", with_json=True).results[0]["status"] == "known"


def test_a_file_of_a_run_line_that_changes_during_the_run(project):
    project.add("a", f"// RUN: echo more >> %s.log; true %vmfb\n{IDENTITY}")
    ran = project.cli(*RECORD)
    assert (ran.code, "a.mlir.log was edited" in ran.text, golden(project)) == (2, True, {})
