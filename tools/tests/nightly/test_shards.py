import json
import signal
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_results import report, row, write

from iree_regress.records.results_file import Shard
from iree_regress.running.jobs import plan_jobs, resolve_lanes
from iree_regress.running.shards import deal, take_share
from iree_regress.running.suites import Lane, Suite
from support import Project


@given(st.lists(st.floats(0.1, 100), min_size=1), st.integers(1, 9))
def test_loads_differ_by_at_most_one_job(costs, count):
    loads = [0.0] * count
    for cost, owner in zip(costs, deal(costs, count), strict=True):
        loads[owner - 1] += cost
    assert max(loads) - min(loads) <= max(costs) + 1e-6


def shares(root, names, count):
    project = Project(root)
    paths = tuple(str(project.add(name, "// RUN: true\n")) for name in names)
    slow = {"format": 1, "digest": "", "seconds": 9.0, "entries": []}
    project.write("golden/slow.json", json.dumps(slow))
    jobs, _ = plan_jobs(resolve_lanes(Suite(), [Lane(paths)]))
    taken = (take_share(Shard(index, count), jobs) for index in range(1, count + 1))
    return [(shard.plan, sorted(job.repro.id for job in share)) for shard, share in taken]


def test_shards_follow_recorded_cost_and_not_the_checkout(tmp_path):
    here = shares(tmp_path / "here", ["a", "b", "slow", "c", "d"], 3)
    assert [names for _, names in here] == [["slow"], ["a", "c"], ["b", "d"]]
    assert shares(tmp_path / "there", ["d", "c", "slow", "b", "a"], 3) == here
    assert shares(tmp_path / "fewer", ["a", "slow"], 3)[0][0] != here[0][0]


@pytest.mark.parametrize("text", ["0/2", "3/2", "1", "1/0", "a/b", "-1/2"])
def test_a_bad_shard_is_refused(text):
    with pytest.raises(ValueError, match="K/N"):
        Shard.parse(text)


def test_shards_add_up_though_one_has_no_job(project, tmp_path):
    project.add("passes", "// RUN: true\n")
    project.add("fails", "// RUN: echo '<script>' >&2; false\n")
    files = [tmp_path / f"{n}.json" for n in (1, 2, 3)]
    runs = [
        project.cli("run", f"--shard={f.stem}/3", "--json", f, "--junit", f"{f}.xml") for f in files
    ]
    assert [ran.code for ran in runs] == [1, 0, 0]
    suite = ElementTree.parse(f"{files[0]}.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("1", "1")
    assert "<script>" in suite.find("testcase[@classname='fails']/failure").text
    whole = report(tmp_path, *files)
    assert whole.code == 1 and "2 results: 1 ok, 1 fails" in whole.text
    assert "no results from 3/3" in report(tmp_path, *files[:2]).text


def test_a_killed_run_does_not_leave_the_last_ones_results(project, tmp_path):
    project.add("kills", "// RUN: kill -KILL $PPID\n")
    earlier = write(tmp_path / "r.json", row("kills"))
    assert project.cli("run", "--json", earlier).code == -signal.SIGKILL
    done = report(tmp_path, earlier)
    assert done.code == 2 and "interrupted" in done["md"]


def test_a_shard_that_cannot_start_tells_the_report(project, tmp_path):
    project.add("passes", "// RUN: true\n")
    ran = project.cli("run", "--iree=nightly", "--shard=1/1", "--json", tmp_path / "r.json")
    done = report(tmp_path, tmp_path / "r.json")
    assert ran.code == done.code == 2
    assert "no-nightlies.html" in done["md"] and "missing shard" not in done["md"]
