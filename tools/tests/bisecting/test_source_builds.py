"""Builds with assertions, with sanitizers, and with a part missing."""

import shutil
from dataclasses import replace

import pytest
from source_builds import DEVICE_ASSERTION, SANITIZERS, asserting, build, reporting, saying

from iree_regress.bisecting.findings import Point
from iree_regress.bisecting.verdict import Verdict
from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.failures.fingerprint import Fingerprint, as_recorded, same_bug
from iree_regress.failures.output import failure_of
from iree_regress.repro.patterns import Symptom, bugs_shown, is_quoted
from iree_regress.system.faults import Fault
from iree_regress.system.process import Finished
from iree_regress.toolchain.selection import select_toolchain
from support import DOUBLE, IDENTITY, reference, result_of

ASAN, LSAN, TSAN, UBSAN = SANITIZERS
WITHOUT_ITS_DUMP = 'if [[ "$*" = *reproducer* ]]; then "$real" "$@"; else "$real" "$@" 2> said; fi'
TRANSFER = "consteval/transfer_to_second_device"


def test_an_assertion_where_the_wheel_segfaults_is_the_known_bug(project, tmp_path):
    path = project.borrow(TRANSFER)
    folder = build(
        tmp_path / "build", {"iree-compile": asserting(DEVICE_ASSERTION)}, WITHOUT_ITS_DUMP
    )
    ran = project.cli("run", path, "--iree", folder, "--target=cpu", with_json=True)
    [result] = ran.results
    assert (ran.code, result["status"], result["reproduced"]) == (0, "known", True)
    assert f"Assertion `{DEVICE_ASSERTION}' failed." in ran.out
    assert result["failures"][0]["stack"] == [
        "DeviceAnalysis.cpp:177",
        "DeviceAnalysis::gatherDeviceAffinityTargets() DeviceAnalysis.cpp:177:16",
    ]
    assert "DeviceAnalysis" not in result["diagnosis"]


def test_an_assertion_elsewhere_is_not_that_bug(project, tmp_path):
    path = project.borrow(TRANSFER)
    folder = build(tmp_path / "build", {"iree-compile": asserting("unrelated", "1")}, work="true")
    ran = project.cli("run", path, "--iree", folder, "--target=cpu", with_json=True)
    assert (ran.code, ran.results[0]["status"]) == (1, "changed")
    probed = project.cli("probe", path, "--iree", folder, "--target=cpu")
    assert probed.code == 125 and "Assertion `unrelated' failed." in probed.out


def aborted(condition, where="Tile", *said):
    output = "\n".join([*said, f"iree-compile: a.cpp:1: void f(): Assertion `{condition}' failed."])
    failure = failure_of(Stage.COMPILE, "iree-compile", Finished(-6, output, False, 0), 1)
    return replace(failure, failing_pass=where)


def judged(failure, lines):
    bugs = dict(enumerate(map(Symptom.parse, lines), 1))
    shown = bugs_shown(bugs, failure)
    failure = replace(failure, quoted=is_quoted(bugs.values(), failure))
    return Fingerprint.of(failure.outcome, [failure], reproduced=bool(shown), bugs=shown)


ERROR = Failure(Outcome.ERROR, Stage.COMPILE, ("error: failed to tile",), failing_pass="Tile")
SEGFAULT = Failure(
    Outcome.CRASH, Stage.COMPILE, program="iree-compile", signal="SIGSEGV", failing_pass="Tile"
)
WRONG = Failure(Outcome.WRONG, Stage.RESULT, number=0)


@pytest.mark.parametrize(
    ("lines", "on_the_wheel", "on_the_build", "is_one_bug"),
    [
        (["error: failed to tile"], ERROR, aborted("n > 0"), True),
        (["error: failed to tile"], ERROR, aborted("n > 0", "", "error: failed to tile"), True),
        (["error: failed to tile"], ERROR, aborted("n > 0", "Fuse"), False),
        (["error: failed"], ERROR, aborted("n > 0", ""), False),
        (["crash"], SEGFAULT, aborted("n > 0"), True),
        (["crash"], SEGFAULT, aborted("n > 0", "Fuse"), False),
        (["crash: Tile", "crash: Assertion `n > 0'"], SEGFAULT, aborted("n > 0", "Fuse"), True),
        (["crash: Tile", "crash: Assertion `n > 0'"], SEGFAULT, aborted("other"), False),
        (["wrong", "crash: Assertion `n > 0'"], WRONG, aborted("n > 0"), True),
        (["wrong"], WRONG, aborted("n > 0"), False),
        ([], aborted("n > 0"), aborted("n > 1"), False),
    ],
)
def test_when_an_assertion_is_the_bug_of_a_wheel(lines, on_the_wheel, on_the_build, is_one_bug):
    wheel, built = judged(on_the_wheel, lines), judged(on_the_build, lines)
    assert as_recorded(built, wheel) == same_bug(built, wheel) == is_one_bug


def test_an_assertion_never_meets_an_expected_error():
    assert not Symptom.parse("error: failed").matches(aborted("n", "Tile", "error: failed"))


def test_bisect_judges_a_builds_assertion_beside_the_wheel():
    def point(verdict, failure):
        result = Result("a", "cpu", "cpu", "x", (), failure.outcome, failures=(failure,))
        return Point("x", verdict, "", result)

    wheel = point(Verdict.BAD, ERROR)
    builds = (point(Verdict.UNTESTABLE, aborted("n", where)) for where in ("Tile", "Fuse"))
    assert [each.beside(wheel).verdict for each in builds] == [Verdict.BAD, Verdict.UNTESTABLE]


def test_a_run_line_that_pipes_an_assertion_away_still_shows_it(project, tmp_path):
    folder = build(tmp_path / "build", {"iree-opt": asserting("n > 0", "1")})
    path = project.write("a.mlir", f"// RUN: iree-opt %s 2>&1 | grep -c func\n{IDENTITY}")
    result = result_of(path, iree=str(folder))
    assert result.headline == "iree-opt crashed: Assertion `n > 0' failed."


@pytest.mark.parametrize("summary", SANITIZERS)
def test_a_sanitizers_report_is_a_crash_of_the_compiler(project, tmp_path, summary):
    folder = build(tmp_path / "build", {"iree-compile": reporting(summary)})
    result = result_of(project.add("a", IDENTITY), iree=str(folder))
    assert (result.outcome, result.diagnosis) == ("crash", f"iree-compile crashed\n{summary}")
    if summary != UBSAN:
        assert result.failures[0].stack[0].startswith("fold(mlir::Operation*) Fold.cpp:41:10")


@pytest.mark.parametrize("summary", [LSAN, UBSAN])
def test_a_sanitizers_report_is_a_crash_of_the_runtime(project, tmp_path, summary):
    folder = build(tmp_path / "build", {"iree-run-module": reporting(summary)})
    result = result_of(project.add("a", IDENTITY, reference("return x")), iree=str(folder))
    assert (result.outcome, result.headline) == ("run-error", f"iree-run-module crashed: {summary}")


@pytest.mark.parametrize(
    ("summary", "line"),
    [
        (ASAN, "not iree-opt %s"),
        (ASAN, "not iree-opt %s 2>&1 | grep -c func"),
        (TSAN, "iree-opt %s || true"),
        (UBSAN, "iree-opt %s 2> /dev/null | grep -c func"),
    ],
)
def test_no_run_line_hides_a_sanitizers_report(project, tmp_path, summary, line):
    folder = build(tmp_path / "build", {"iree-opt": reporting(summary)})
    result = result_of(project.write("a.mlir", f"// RUN: {line}\n{IDENTITY}"), iree=str(folder))
    assert (result.outcome, result.headline) == ("crash", f"iree-opt crashed: {summary}")


def test_a_sound_build_keeps_its_streams_and_statuses(project, tmp_path):
    ending = "echo one; echo two >&2; echo three; status=3"
    lines = [
        'test "$(iree-opt %s -o /dev/null 2>&1 | xargs)" = "one two three"',
        'test "$(iree-opt %s -o /dev/null 2> %t | xargs) $(cat %t)" = "one three two"',
        "cat %s | iree-opt > %t; test $? = 3 && grep func %t",
    ]
    text = "".join(f"// RUN: {line}\n" for line in lines)
    echoed = "// a.c:1:2: runtime error: only a comment\n"
    folder = build(tmp_path / "build", {"iree-opt": ending})
    path = project.write(
        "a.mlir", f"{text}// RUN: not iree-opt %s && cat %s >&2\n{echoed}{IDENTITY}"
    )
    assert result_of(path, iree=str(folder)).outcome == "pass"


@pytest.mark.parametrize(
    "message",
    [
        "a.mlir:1:1: error: unable to find iree-lld",
        "a.mlir:1:1: error: cannot find ROCM bitcode files. Check your installation consistency",
        "==4711==LeakSanitizer has encountered a fatal error.",
    ],
)
def test_a_lack_in_the_build_is_a_fault(project, tmp_path, message):
    folder = build(tmp_path / "build", {"iree-compile": f"{saying(message)}; status=1"})
    with pytest.raises(Fault, match=message[-20:]):
        result_of(project.add("a", IDENTITY), iree=str(folder))


def test_the_real_compiler_without_its_lld_stops_git(project, tmp_path):
    with select_toolchain("installed").open() as programs:
        libraries = programs.compiler.parent
    folder = tmp_path / "build"
    folder.mkdir()
    for library in libraries.glob("libIREECompiler*"):
        (folder / library.name).symlink_to(library)
    shutil.copy(libraries / "iree-compile", folder)
    arguments = ["probe", project.add("a", DOUBLE), "--iree", folder, "--target=cpu"]
    ran = project.cli(*arguments, env={"PATH": str(folder)})
    assert ran.code == 128 and "this build of IREE lacks a part" in ran.err and "lld" in ran.err
