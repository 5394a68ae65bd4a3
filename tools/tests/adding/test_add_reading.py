"""What `add` makes of a report's text, before anything is compiled."""

import textwrap
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reports import NOT_LOWERED, UNKNOWN_OP, add, bug_form, fenced, guesses_of, programs_of

from iree_regress.adding.matching import Evidence, match
from iree_regress.adding.report.commands import find_commands
from iree_regress.adding.report.failure import find_failure, given_failure
from iree_regress.adding.report.programs import ProgramKind, find_programs
from iree_regress.adding.report.versions import (
    ReportedVersion,
    find_day,
    find_version,
    nearest_first,
)
from iree_regress.adding.sources.material import ReportText
from iree_regress.authoring.bug_pattern import further_bug_lines, pattern_for, wrong_symptom
from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Difference, Failure, Mismatch, Outcome, Stage
from iree_regress.records.format_1 import failures_in
from iree_regress.repro.patterns import Symptom, compile_pattern
from iree_regress.toolchain.releases import COMMITS, RELEASES
from iree_regress.toolchain.versions import Version
from support import DOUBLE, IDENTITY

PROSE = st.lists(
    st.sampled_from(["It's the func.func", "(see", "below}", ":)", "module", "%0", '"', "", "\n"])
).map(lambda words: "So " + " ".join(words).replace("\n", "\nand"))
WRAPPINGS = {
    "fenced": lambda program: fenced(program, "mlir"),
    "pasted": lambda program: program,
    "fence on the first line": lambda program: f"```{program.rstrip()}```\n",
    "quoted": lambda program: textwrap.indent(fenced(program), "> "),
    "in a list": lambda program: textwrap.indent(fenced(program), "    "),
    "in Python": lambda program: f'CODE = """\n{program}"""\n',
    "in HTML": lambda program: f"<details><pre>\n{program}</pre></details>\n",
}


def texts(*contents):
    return [ReportText(f"comment {n}", content) for n, content in enumerate(contents)]


def result(outcome, diagnosis, failing="compile", reproduced=False):
    return Result(
        "r",
        "cpu",
        "cpu",
        "3.2.0",
        (),
        Outcome(outcome),
        reproduced,
        diagnosis=diagnosis,
        failures=failures_in(Outcome(outcome), [failing], diagnosis),
    )


@given(PROSE, st.sampled_from(sorted(WRAPPINGS)), st.sampled_from([DOUBLE, UNKNOWN_OP]), PROSE)
def test_a_program_is_found_whole_in_any_prose(before, wrapping, program, after):
    found, fragments = find_programs(f"{before}\n{WRAPPINGS[wrapping](program)}{after}")
    assert [each.text.split() for each in found] == [program.split()]
    assert not fragments


def test_aliases_helpers_and_resources_stay_with_their_program():
    program = (
        "#map = affine_map<(d0) -> (d0)>\n!t = tensor<4xf32>\n\n"
        "func.func @main(\n    %x: !t)\n    -> !t\n    attributes {a = 1} {\n  return %x : !t\n}\n"
        "func.func private @other() {\n  return\n}\n"
        '{-#\n  dialect_resources: { builtin: { w: "0x04000000" } }\n#-}\n'
    )
    assert [each.text for each in find_programs(f"Here:\n{program}Thanks")[0]] == [program]


def test_logs_fragments_and_dumps_are_given_options_from_the_program():
    log = "m.mlir:1:1: note: called from\nfunc.func @main(%x: tensor<4xf32>) {\n^\n"
    dump = f"// -----// IR Dump After CSE (cse) //----- //\n{IDENTITY}"
    fragment = "  %1 = arith.negf %0 : f32\n  %2 = arith.negf %1 : f32\n"
    kernel = "func.func @k() {\n  %0 = hal.interface.constant.load[0] : i32\n  return\n}\n"
    header = 'module attributes {t = #hal.executable.target<"llvm-cpu", "elf">} {\n}\n'
    found, fragments = find_programs("Then\n".join([log, dump, fragment, kernel, header, DOUBLE]))
    assert [each.kind for each in found] == [
        ProgramKind.DUMP,
        ProgramKind.DISPATCH,
        ProgramKind.PROGRAM,
    ]
    assert (found[-1].text, fragments) == (DOUBLE, [10])


def test_a_location_whose_alias_was_not_copied_is_dropped():
    kept = "func.func @f() {\n  return loc(#loc1)\n}\n#loc1 = loc(unknown)\n"
    assert find_programs(kept.replace("}\n", "} loc(#loc7)\n"))[0][0].text == kept


@pytest.mark.parametrize(
    "command",
    [
        "(venv) ada@box:~/w$ ../build/tools/iree-compile m.mlir --iree-opt-level=O3 --iree-hal-target-device=hip --iree-hip-target=gfx90a -o m.vmfb 2> log",
        "iree-compile \\\n  --iree-hal-target-backends=rocm \\\n  --iree-rocm-target-chip=gfx90a \\\n  --iree-opt-level=O3 m.mlir",
        "D:\\b\\iree-compile.exe m.mlir ^\n -iree-hal-target-backends rocm ^\n --iree-rocm-target=gfx90a --iree-opt-level=O3",
        "I ran `iree-compile m.mlir --iree-hal-target-device=amdgpu --iree-rocm-target=gfx90a --iree-opt-level=O3` and it's --iree-broken.",
        "0.\tProgram arguments: /x/iree-compile --mlir-print-debuginfo --iree-opt-level=O3 --iree-hal-target-device=gpu=hip[0] --iree-hip-target=gfx90a m.mlir",
        'CC=$HOME/iree-compile\nFLAGS=(\n --iree-opt-level=O3\n --iree-hip-target=gfx90a\n)\n"$CC" "${FLAGS[@]}" --iree-hal-target-backends=rocm m.mlir',
        'compile_str(ir, target_backends=["rocm"], extra_args=["--iree-hip-target=gfx90a", "--iree-opt-level=O3"])',
    ],
)
def test_a_command_reads_the_same_in_each_form(command):
    (found,) = find_commands(texts(command))
    assert (found.tool, found.flags) == ("iree-compile", ("--iree-opt-level=O3",))
    assert (found.backends, found.chip, found.devices) == (("rocm",), "gfx90a", 1)


@pytest.mark.parametrize("device", ["llvm-cpu", "local"])
def test_devices_are_counted(device):
    flags = [f"--iree-hal-target-device={device}[{n}]" for n in range(3)]
    (found,) = find_commands(texts(" ".join(["iree-compile m.mlir", *flags])))
    assert (found.backends, found.devices) == (("cpu",), 3)


def test_a_frontends_opt_command_is_tried_with_iree_opt_and_then_iree_compile():
    line = "$ torch-mlir-opt -pass-pipeline='builtin.module(torch-function-to-torch-backend-pipeline{ extra-library=})' m.mlir"
    first, second = find_commands(texts(line))
    pipeline = "--pass-pipeline=builtin.module(torch-function-to-torch-backend-pipeline)"
    assert (first.tool, first.flags, second.tool) == ("iree-opt", (pipeline,), "iree-compile")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("### Version information\n\ntorch 2.9.1, Python 3.11.2, 3.2.0", "3.2.0"),
        ("Version information\n\n3.11 and main", "3.11.0"),
        ("IREE compiler version 3.4.0rc20250325 @ 31863ab1374545f4", "3.4.0rc20250325"),
        ("pip has iree-compiler==20240410.859", "20240410.859"),
        ("### Version information\n\n`5a2dd56`\n\n### Additional context\n3.1.0", "commit 5a2dd56"),
        (f"At https://github.com/iree-org/iree/commit/{COMMITS['3.3.0']}", "3.3.0"),
        ("This no longer happens with IREE compiler version 3.6.0, so I close it.", "not given"),
        ("### Version information\n\nWorks in 3.1.0 but fails in 3.2.0", "3.2.0"),
        ("### Version information\n\nGood: 3.1.0\nBad: 3.2.0", "3.2.0"),
        ("IREE 3.1.0 is fine; it is broken since 3.2.0.", "3.2.0"),
        ("issue not present with IREE compiler version 3.4.0rc20250325", "not given"),
        ("This does not work with IREE 3.2.0.", "3.2.0"),
        ("It is not fixed in IREE 3.2.0.", "3.2.0"),
        ("Fixed by https://github.com/iree-org/iree/commit/5a2dd56", "not given"),
        ("With torch 2.9.0 on Python 3.12.0", "not given"),
    ],
)
def test_the_version(text, expected):
    assert str(find_version(texts(text))) == expected


def test_a_pasted_page_is_placed_by_its_date():
    day = find_day(texts("Lookup is broken\nada opened on May 3, 2024\n"))
    assert day == date(2024, 5, 3)
    nearest = [version.name for version in nearest_first(RELEASES, ReportedVersion(), day)]
    assert nearest[:3] == ["20240410.859", "20240621.931", "20240226.813"]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("# Lookup is broken\n\nada, 2024-05-03\nSee below.", date(2024, 5, 3)),
        ("created_at: 2024-05-03T10:00:00Z", date(2024, 5, 3)),
        ("Lookup is broken\n```\n2023-01-02 an old log\n```", None),
        ("See runs/2023-01-02/log, of 2023-13-45", None),
    ],
)
def test_a_date_in_the_header_places_a_report(text, day):
    assert find_day(texts(text)) == day


@given(st.sampled_from(RELEASES))
def test_the_reported_release_is_tried_first_and_each_other_once(version):
    ordered = nearest_first(RELEASES, ReportedVersion(version), date(2023, 1, 1))
    assert ordered[0] == version and sorted(ordered) == sorted(RELEASES)


def test_a_nightly_lies_between_its_releases():
    nearest = nearest_first(RELEASES, ReportedVersion(Version.parse("3.4.0rc20250325")), None)
    assert [version.name for version in nearest[:2]] == ["3.3.0", "3.4.0"]


@pytest.mark.parametrize(
    ("report", "outcome", "diagnosis", "counts"),
    [
        ("It segfaults.", "crash", "iree-compile crashed in pass A", True),
        ("It segfaults.", "error", "error: 'a.b' op is invalid", False),
        ("Assertion `x' failed in PadOp.", "error", "error: 'a.pad' op is invalid", True),
        ("Assertion `x' failed.", "error", "error: 'a.pad' op is invalid", False),
        ("Assertion `func' failed.", "error", "error: 'func.func' op uses too much", False),
        (
            "Stack dump:\n#3 TilePass::runOnOperation()",
            "crash",
            "iree-compile crashed in pass Tile",
            True,
        ),
        (
            "Stack dump:\n#3 TilePass::runOnOperation()",
            "crash",
            "iree-compile crashed in pass Fuse",
            False,
        ),
        (
            "Stack dump:",
            "crash",
            "iree-compile crashed\nLLVM ERROR: Cannot select this node",
            False,
        ),
        ("Assertion `x' failed.", "error", "error: failed to legalize operation 'a.b'", False),
        (
            "Assertion `x' failed.\nerror: out of tiles",
            "error",
            "error: 'a.b' op is invalid",
            False,
        ),
        ("Assertion `x' failed.", "wrong", "result 0: 3 of 4 elements differ", True),
        ("It never finishes.", "hang", "iree-compile timed out after 20 s in pass A", True),
        ("## Failed to bufferize", "crash", "iree-compile crashed in pass A", True),
        ("## Failed to bufferize", "wrong", "result 0: 3 of 4 elements differ", False),
        ("This fails to compile.", "error", "error: 'a.b' op is invalid", True),
        ("iree-run-module segfaults.", "run-error", "iree-run-module crashed", True),
        ("The sums are wrong.", "wrong", "result 0: 3 of 4 elements differ", True),
        ("The sums are wrong.", "wrong", "argument 0: 3 of 4 elements differ", False),
        ("My input is overwritten, so it is wrong.", "wrong", "argument 0: 3 differ", True),
        ("m.mlir:1:1: error: 'a.b' op has no tiles", "error", "error: 'a.b' op is invalid", False),
        ("Look at this.", "unsupported", "error: custom op 'a.b' is unknown", False),
    ],
)
def test_which_failures_are_of_the_reported_kind(report, outcome, diagnosis, counts):
    failure = find_failure("", texts(report))
    failing = diagnosis.partition(":")[0] if outcome == "wrong" else "compile"
    assert bool(match(failure, result(outcome, diagnosis, failing))) is counts


def test_the_message_is_matched_whatever_its_numbers_and_not_by_what_follows_any_failure():
    generic = "error: failed to run translation of source executable to target executable"
    failure = find_failure(
        "", texts(f"a.mlir:9:6: error: 'func.func' op uses -4096 bytes of shared memory\n{generic}")
    )
    same = result("error", f"error: 'func.func' op uses 81920 bytes of shared memory\n{generic}")
    assert (
        str(match(failure, same).symptom)
        == "error: 'func.func' op uses {{-?[0-9]+}} bytes of shared memory"
    )
    assert not match(failure, result("error", f"error: 'a.b' op is invalid\n{generic}"))
    assert match(given_failure("shared memory"), same)


@given(st.integers(0, 10**6), st.integers(0, 2**48), st.sampled_from(["/tmp/a/b.mlir", "./c.mlir"]))
def test_a_pattern_has_no_path_address_or_number(number, address, path):
    pattern = pattern_for(f"error: cannot map {path}:{number}:3 to {address:#x} for {number} bytes")
    assert pattern == "cannot map {{.*}} to {{.*}} for {{-?[0-9]+}} bytes"


@given(st.lists(st.sampled_from([*" {}<>'\"\\:/.%@-é", "error: ", "op", "12", "0x1f", "a.mlir"])))
def test_any_message_gives_a_pattern_that_finds_it(pieces):
    message = "".join(pieces)
    assert compile_pattern(pattern_for(message)).search(message)


def test_the_bug_line_of_a_wrong_value_matches_no_value_that_is_wrong_in_another_way():
    def wrong(difference=Difference.ELEMENTS, actual="2.0", differing=3, name="", varies=False):
        mismatch = Mismatch(difference, actual, "1.0", differing, 8, (0,), varies=varies)
        return Failure(Outcome.WRONG, Stage.RESULT, number=0, name=name, mismatch=mismatch)

    nan, shape = wrong(Difference.NAN, "nan"), wrong(Difference.SHAPE, "[2]")
    failures = [wrong(), wrong(differing=4), nan, shape]
    for symptom, expected in [
        (wrong_symptom(wrong(differing=4)), [False, True, False, False]),
        (wrong_symptom(nan), [False, False, True, False]),
        (wrong_symptom(shape), [False, False, False, True]),
        (wrong_symptom(wrong(differing=4, name="logits")), [False, True, False, False]),
        (wrong_symptom(wrong(varies=True)), [True, True, True, False]),
    ]:
        assert list(map(symptom.matches, failures)) == expected


def test_a_bug_is_followed_into_a_renamed_pass_or_another_outcome_but_not_another_pass():
    def crash(name, **rest):
        return result("crash", f"iree-compile crashed in pass {name}", **rest)

    history = [crash("TilePass", reproduced=True), crash("Fuse"), crash("TileBase")]
    assert further_bug_lines([Symptom.parse("crash: in pass TilePass")], history) == [
        Symptom.parse("crash: in pass TileBase")
    ]
    history = [crash("A\nerror: no tiles", reproduced=True), result("error", "error: no tiles")]
    assert further_bug_lines([Symptom.parse("crash: no tiles")], history) == [
        Symptom.parse("error: no tiles")
    ]


def test_a_report_saved_on_windows_or_from_a_terminal_reads_the_same(tmp_path):
    report = bug_form(UNKNOWN_OP, NOT_LOWERED, "iree-compile \\\n --iree-opt-level=O2", "3.2.0")
    saved = report.replace("\n", "\r\n").replace("  %y", "\u00a0 %y")
    (tmp_path / "a.md").write_text(report)
    (tmp_path / "b c.md").write_text(
        saved.replace("error: ", "\x1b[31merror: \x1b[0m"), "utf-8-sig"
    )
    clean, other = (guesses_of(tmp_path / name, tmp_path) for name in ("a.md", "b c.md"))
    assert programs_of(other) == programs_of(clean) == [UNKNOWN_OP]
    assert (other.commands, other.reported) == (clean.commands, clean.reported)
    assert other.failure.messages == clean.failure.messages != ()


def test_a_dry_run_shows_every_guess_and_options_override_each(project):
    command = "iree-compile m.mlir --iree-hal-target-device=hip --iree-opt-level=O2"
    report = bug_form(UNKNOWN_OP, NOT_LOWERED, command, "3.2.0") + fenced(DOUBLE)
    guessed = add(project, "-", "--dry-run", stdin=report, iree="3.2.0..3.3.0")
    for shown in [
        "program 2:",
        "iree-compile --iree-opt-level=O2",
        "target:    rocm",
        "torch.operator",
        "tried first: 3.2.0",
    ]:
        assert shown in guessed.out
    options = "--name a/b --issue https://example.org/1 --candidate 2 --error hang --version 3.3.0 --target cpu --devices 2 --flag=--iree-opt-level=O1"
    given_options = add(
        project, "-", "--dry-run", *options.split(), stdin=report, iree="3.2.0..3.3.0"
    )
    for shown in [
        "a/b",
        "https://example.org/1",
        "line 26",
        "error:       hang",
        "tried first: 3.3.0",
        "cpu; 2 devices",
        "level=O1",
    ]:
        assert shown in given_options.out
    assert (guessed.code, given_options.code) == (0, 0) and "program 2:" not in given_options.out
    assert not any((project.root / "repros").iterdir())


def test_a_dry_run_says_that_there_is_no_program(project):
    ran = add(project, project.write("empty.md", ""), "--dry-run")
    assert ran.code == 1 and "holds no program" in ran.out


def test_what_a_pasted_page_lost_is_named(project):
    page = "Lookup is broken\n\nSee toy-model.zip\n\n%1 = arith.negf %0 : f32\n\niree-compile big.mlir -o a"
    ran = add(project, "-", stdin=page)
    assert ran.code == 1
    for named in [
        "attachment toy-model.zip",
        "without their function, at line 5",
        "reads big.mlir",
    ]:
        assert named in ran.out


def test_a_crash_is_pinned_to_the_llvm_pass_that_the_report_quotes_or_not_at_all():
    log = "Stack dump:\n1.\tRunning pass 'CallGraph Pass Manager' on module 'm'.\n2.\tRunning pass 'AMDGPU DAG->DAG Selection' on function '@f'"
    reported = find_failure("", texts(log))
    found = match(reported, result("crash", f"iree-compile crashed\n{log}"))
    assert str(found.symptom) == "crash: Running pass 'AMDGPU DAG->DAG Selection'"
    assert found.evidence is Evidence.QUOTED and found.is_pinned
    assert not match(reported, result("crash", "iree-compile crashed")).is_pinned


def test_a_status_is_read_across_a_wrapped_line():
    log = "Error invoking function:\n  hal/a.c:143: OUT_OF_RANGE;\n  an address is outside of the buffer\n  (length=4)"
    reported = find_failure("", texts(log))
    assert reported.messages == ("OUT_OF_RANGE; an address is outside of the buffer",)
    assert reported.concerns_run_time


def test_a_version_from_long_after_the_report_is_not_the_reported_one():
    later = texts("Closing, as I tried IREE 3.6.0.")
    assert str(find_version(later, date(2025, 1, 20))) == "not given"
    assert str(find_version(later, date(2025, 8, 1))) == "3.6.0"


def test_a_message_counts_where_the_report_quotes_it_without_its_label():
    reported = find_failure("failed to legalize operation 'a.b' for f16", texts("See below."))
    found = match(reported, result("error", "error: failed to legalize operation 'a.b'"))
    assert found.evidence is Evidence.QUOTED


def test_an_mlir_opt_command_is_tried_with_iree_opt():
    first, _ = find_commands(texts("mlir-opt a.mlir --pass-pipeline='builtin.module(cse)'"))
    assert (first.tool, first.flags) == ("iree-opt", ("--pass-pipeline=builtin.module(cse)",))


@pytest.mark.parametrize(
    ("prose", "backends"),
    [
        ("Is this a problem with the vmvx backend?", [(), ("vmvx",)]),
        ("It works on vmvx, but fails on Vulkan.", [(), ("vulkan",)]),
        ("On CUDA it is fine.", [()]),
    ],
)
def test_a_backend_that_only_the_prose_names_is_tried_too(prose, backends):
    assert [command.backends for command in find_commands(texts(prose))] == backends


def test_a_crash_of_iree_opt_is_pinned_to_its_message():
    crash = result("crash", "iree-opt crashed\nerror: no conversion to bytes here", "RUN 1")
    assert str(match(find_failure("", texts("It segfaults.")), crash).symptom) == (
        "crash: no conversion to bytes here"
    )
