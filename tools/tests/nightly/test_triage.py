"""Nights on real releases, against records that end before them."""

import json
import shlex
from dataclasses import replace

from made_up_results import report

from iree_regress.nightly.whole_run import RunOptions, perform_run
from iree_regress.records.record import load_record
from iree_regress.repro.corpus import load_repro
from iree_regress.toolchain.releases import COMMITS
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version
from support import AFTER_EMBEDDING_BUG as THIRD
from support import BEFORE_EMBEDDING_BUG as FIRST
from support import IDENTITY
from support import WITH_EMBEDDING_BUG as SECOND

EMBEDDING = "gather/embedding_widened_table"


def borrow_up_to(project, name, last):
    record = load_record(load_repro(project.borrow(name)))
    entries = tuple(entry for entry in record.entries if entry.version <= Version.parse(last))
    record.path.write_text(replace(record, entries=entries).to_text())


def night(project, iree, *options):
    return project.cli("run", "--iree", iree, "--triage=3000", *options, with_json=True)


def findings(ran):
    bisected = (row for row in ran.results if row["boundary"])
    return {
        r["repro"]: (r["status"], r["boundary"]["before"], r["boundary"]["after"]) for r in bisected
    }


def only_on(*versions):
    return f"iree-compile --version | grep {' '.join(f'-e {version}' for version in versions)}"


def test_a_regression_reaches_the_report_with_its_boundary_and_is_bisected_once(project, tmp_path):
    borrow_up_to(project, EMBEDDING, FIRST)
    ran = night(project, SECOND, "--target=rocm")
    assert (ran.code, findings(ran)) == (1, {EMBEDDING: ("regressed", FIRST, SECOND)})
    baseline = tmp_path / "baseline.json"
    summary = report(tmp_path, project.root / "output.json", "--save-baseline", baseline)["md"]
    assert summary.startswith("# ❌ 1 repro regressed")
    assert f"between {FIRST} and {SECOND}" in summary and "bytes of shared memory" in summary
    assert f"compare/{COMMITS[FIRST]}...{COMMITS[SECOND]}" in summary
    assert f"--target rocm --old {FIRST} --new {SECOND}" in summary

    again = night(project, SECOND, "--target=rocm", "--baseline", baseline)
    assert (again.code, findings(again)) == (1, findings(ran))
    assert "Bisecting" in ran.err and "Bisecting" not in again.err


def test_each_kind_of_finding_gets_its_own_boundary_or_the_reason_for_none(project):
    project.add("late", f"// BUG: crash\n// RUN: {only_on(FIRST, SECOND)}\n")
    project.add("mended", f"// RUN: {only_on(SECOND, THIRD)}\n")
    project.add("other", f"// RUN: {only_on(FIRST)}\n// RUN: false\n")
    project.add("machine", '// RUN: test -z "$BROKEN"\n')
    assert project.cli("history", "repros", "--iree", FIRST, "--record").code == 0
    project.add("unrecorded", "// RUN: false\n")
    arguments = ["run", "--iree", THIRD, "--triage=3000", "--no-cache"]
    ran = project.cli(*arguments, env={"BROKEN": "1"}, with_json=True)
    assert findings(ran) == {
        "late": ("regressed", SECOND, THIRD),
        "mended": ("fixed", FIRST, SECOND),
        "other": ("changed", FIRST, SECOND),
        "machine": ("regressed", "", ""),
        "unrecorded": ("regressed", "", ""),
    }
    assert f"triage: no change found: on none and this machine, {FIRST} is bad" in ran.out
    assert "triage: not bisected: no record or baseline" in ran.out
    [late] = (row for row in ran.results if row["repro"] == "late")
    assert late["next_steps"][0].endswith(f"late.mlir --old {SECOND} --new {THIRD} --like {THIRD}")


def test_a_spent_budget_is_told_and_leaves_the_finding_for_the_next_night(project):
    path = project.add("late", f"// RUN: {only_on(FIRST)}\n")
    project.cli("history", "late", "--iree", FIRST, "--record")
    options = RunOptions(paths=[str(path)], iree=[SECOND], triage_seconds=1e-12)
    [row] = perform_run(options).results.findings
    assert "for triage were spent" in str(row.boundary) and not row.boundary.settled


def test_a_nightly_that_renames_a_targets_flag_is_red(project, tmp_path):
    with Toolchain.installed().open() as programs:
        real = shlex.quote(str(programs.compiler))
    project.write(
        "nightly/iree-compile",
        f"""\
        #!/bin/sh
        [ "$1" = --version ] && echo "IREE compiler version 99.0.0rc20990101" && exit
        {real} "$@" | sed 's/--iree-rocm-/--iree-amd-/; s/--iree-hip-/--iree-amd-/'
        """,
    ).chmod(0o755)
    project.add("a", IDENTITY)
    entry = {"target": "rocm", "flags": [], "outcome": "pass", "iree": [THIRD]}
    record = {"format": 1, "digest": "", "seconds": 1, "entries": [entry]}
    project.write("golden/a.json", json.dumps(record))
    ran = project.cli("run", "--iree=./nightly", "--target=rocm", with_json=True)
    assert (ran.code, ran.results[0]["status"]) == (1, "stale")
    assert "no rocm backend" in ran.out
