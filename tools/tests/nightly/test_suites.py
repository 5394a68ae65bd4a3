import re

import pytest

from iree_regress.running.jobs import plan_jobs, resolve_lanes
from iree_regress.running.suites import load_suite
from iree_regress.system.faults import Fault
from pytest_process import run_pytest
from support import IDENTITY, ROOT, reference


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("target = ['cpu']", "Object contains unknown field `target`"),
        ("targets = 'cpu'", "Expected `array | null`, got `str` - at `$.targets`"),
        ("[[lane]]\n[[lane]]\ntargets = ['tpu']", "lane 2: key 'targets': unknown target 'tpu'"),
        (
            "[[lane]]\nlive-torch = true",
            "Object contains unknown field `live-torch` - at `$.lane[0]`",
        ),
        ("triage-seconds = true", "Expected `int`, got `bool` - at `$.triage-seconds`"),
        ("live-torch = 'yes'", "Expected `bool`, got `str` - at `$.live-torch`"),
        ("iree = []", "Expected `array` of length >= 1 - at `$.iree`"),
        ("iree = ['newest']", "key 'iree'"),
        ("paths = ['nowhere']", "key 'paths'"),
        ("flags = ['O3']", "key 'flags'"),
        ("flags = ['--iree-no-such-flag']", "key 'flags'"),
        ("[[lane]]\n[[lane]]\ntags = ['smok']", "key 'tags': no repro has the tag smok"),
        ("tags = [", "Invalid value"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(project, text, message):
    project.add("a", IDENTITY)
    path = project.write("suites/mine.toml", text)
    with pytest.raises(Fault, match=re.escape(f"{path}: {message}")):
        suite = load_suite("mine", project.root)
        resolve_lanes(suite, suite.lanes)


def nightly_lanes(targets=(), iree=()):
    lanes = (lane.overridden((), targets, iree, ()) for lane in load_suite("nightly", ROOT).lanes)
    return [(target, *lane.iree, *lane.flags) for lane in lanes for target in lane.targets]


def test_the_gfx940_lane_keeps_its_toolchain():
    assert nightly_lanes(["rocm"], ["nightly"]) == [
        ("rocm", "nightly"),
        ("rocm", "nightly", "--iree-opt-level=O3"),
        ("rocm:gfx940", "3.2.0"),
    ]
    assert nightly_lanes(["cpu"]) == [("cpu", "latest"), ("cpu", "latest", "--iree-opt-level=O3")]


def test_smoke_is_a_small_part_of_the_corpus():
    suite = load_suite("smoke", ROOT)
    jobs, _ = plan_jobs(resolve_lanes(suite, suite.lanes))
    assert 0 < len({job.path for job in jobs}) < len(list(ROOT.glob("repros/**/*.mlir"))) / 3


def test_live_torch_notices_a_golden_that_iree_agrees_with(project):
    """The reference's answer changes while its text does not, as with a new torch."""
    body = "return x * __import__('sys').get_int_max_str_digits() / 4300"
    drifted = {"PYTHONINTMAXSTRDIGITS": "8600"}
    project.add("same", IDENTITY, reference(body))
    project.write("suites/night.toml", "targets = ['cpu']\nlive-torch = true")
    assert project.cli("history", "same", "--iree=installed", "--target=cpu", "--record").code == 0
    ran = project.cli("run", "--suite=night", env=drifted, with_json=True)
    assert ran.code == 1 and ran.results[0]["status"] == "ok"
    assert [departure["repro"] for departure in ran.json["departures"]] == ["same"]
    assert "not IREE's" in ran.out
    assert project.cli("run", "--suite=night", "--no-live-torch", env=drifted).code == 0
    under_pytest = run_pytest(project.root, "--suite=night", env=drifted)
    assert "1 failed, 1 passed" in under_pytest.out and "not torch's" in under_pytest.out
