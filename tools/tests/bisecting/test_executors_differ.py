"""A failure at run time is no change of IREE's where the good side was not run in the same way."""

import pytest

from iree_regress.bisecting import release_stage, report
from iree_regress.bisecting.findings import Bisection
from iree_regress.bisecting.prober import Prober
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Outcome
from iree_regress.repro.corpus import load_repro
from iree_regress.toolchain.selection import select_toolchains
from iree_regress.toolchain.targets import Target
from support import IDENTITY

ROCM = Target("rocm", "gfx942")
RESULTS = {
    "n": {"outcome": Outcome.PASS, "not_run": "no hip driver"},
    "p": {"outcome": Outcome.PASS, "ran_on": "emulator"},
    "g": {"outcome": Outcome.PASS, "ran_on": "MI300X"},
    "W": {"outcome": Outcome.WRONG, "ran_on": "emulator", "reproduced": True},
    "E": {"outcome": Outcome.ERROR, "reproduced": True},
}


def search(project, monkeypatch, letters, quick):
    """Each letter is the made-up result of one release, from 3.1.0 on. None is fetched."""
    line = select_toolchains(f"3.{n}.0" for n in range(1, len(letters) + 1))

    def evaluate(repro, target, toolchain, *_, **__):
        made_up = RESULTS[letters[line.index(toolchain)]]
        return Result(repro.id, str(target), str(target), toolchain.spec, (), **made_up)

    monkeypatch.setattr("iree_regress.bisecting.prober.evaluate", evaluate)
    bisection = Bisection(load_repro(project.add("a", IDENTITY)), "")
    with Session(use_cache=False) as session:
        prober = Prober(bisection.repro, (), session, {})
        if quick:
            release_stage.search(bisection, prober, line, [ROCM], latest=False)
        else:
            release_stage.sweep(bisection, prober, line, [ROCM], 1)
    return bisection


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize(
    ("letters", "changes"),
    [
        ("nnWW", []),
        ("gWW", []),
        ("WWn", []),
        ("npnW", [("3.2.0", "3.4.0", ["3.3.0"])]),
        ("Wgp", [("3.1.0", "3.3.0", ["3.2.0"])]),
        ("nnE", [("3.2.0", "3.3.0", [])]),
    ],
)
def test_only_a_like_run_is_good(project, monkeypatch, letters, changes, quick):
    found = report.to_json(search(project, monkeypatch, letters, quick))["changes"]
    assert [(c["before"], c["after"], c["untestable"]) for c in found] == changes


def test_the_report_names_the_emulator(project, monkeypatch):
    bisection = search(project, monkeypatch, "pW", quick=False)
    text, document = report.markdown(bisection), report.to_json(bisection)
    assert "Broke on rocm:gfx942 (emulator) between" in text and "pass on the emulator" in text
    assert {point["ran_on"] for point in document["probed"]} == {"emulator"}
    assert document["changes"][0]["after_ran_on"] == "emulator"
