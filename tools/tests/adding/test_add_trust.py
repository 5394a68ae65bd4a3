"""A report's text is never code."""

import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reports import NOT_LOWERED, UNKNOWN_OP, add, bug_form, corpus_files, guesses_of

from iree_regress.adding.report.trust import as_prose, copy_without_comments, is_safe
from iree_regress.authoring.draft import ReproDraft
from iree_regress.frontends.generate import Untranslatable, reference_without_inputs
from iree_regress.toolchain.toolchain import Toolchain


def test_no_directive_command_plug_in_or_python_of_a_report_runs(project, tmp_path):
    marks = tmp_path / "marks"
    marks.mkdir()
    program = f"// RUN: touch {marks}/run\n// INPUT: touch {marks}/input\n" + UNKNOWN_OP.replace(
        "(%x) :", f'(%x) {{note = "// RUN: touch {marks}/string // CHECK: x"}} :'
    )
    command = (
        f"iree-compile m.mlir --iree-hal-target-backends=llvm-cpu --iree-load-plugin=a={marks}/a.so "
        f"--dump-compilation-phases-to={marks}/phases --iree-opt-level=$(touch {marks}/value) "
        f"; touch {marks}/shell"
    )
    python = f"```python\nimport torch\nopen('{marks}/python', 'w')\ndef inputs(): ...\n```\n"
    report = f"# RUN: touch {marks}/title\n{bug_form(program, NOT_LOWERED, command)}{python}"
    ran = add(project, "-", "--name", "a/b", stdin=report)
    assert ran.code == 0 and "left out:  --iree-load-plugin" in ran.out
    text = (project.root / "repros/a/b.mlir").read_text()
    assert re.findall(r"// ([A-Z]+)[:(]", text) == ["BUG"]
    assert project.cli("run", "repros", "--no-cache").code == 0
    assert not list(marks.iterdir())
    assert corpus_files(project) == ["golden/a/b.json", "repros/a/b.mlir"]


@pytest.mark.parametrize("tool", ["iree-compile", "iree-opt"])
def test_no_flag_that_the_installed_help_calls_a_path_is_kept(tool):
    with Toolchain.installed().open() as programs:
        help = subprocess.check_output([programs.path(tool), "--help-hidden"], text=True)
    outward = r"=<\w+> +- .*(?i:\bpaths? (?:to|of)\b|file ?(?:name|path)|directory|given command|tool used)"
    flags = re.findall(rf"^  (--[\w-]+){outward}", help, re.MULTILINE)
    options = re.findall(rf"^ {{8}}--([\w-]+){outward}", help, re.MULTILINE)
    assert len(flags) > 20 and (options or tool == "iree-compile")
    tried = [flag + value for flag in flags for value in ("", "=1", "=x")]
    tried += [f"--pass-pipeline=builtin.module(cse{{{option}=x}})" for option in options]
    assert [flag for flag in tried if is_safe(flag, tool)] == []


@pytest.mark.parametrize(
    "flag",
    [
        "--iree-opt-level=O3",
        "--iree-opt-const-eval=false",
        "--iree-input-demote-f64-to-f32",
        "--iree-dispatch-creation-enable-fuse-padding-into-linalg-consumer-ops",
        "--iree-flow-export-benchmark-funcs",
        "--iree-llvmcpu-target-cpu-features=+avx2,-fma",
        "--iree-preprocessing-pass-pipeline=builtin.module(iree-preprocessing-pad-to-intrinsics)",
        "--compile-to=flow",
    ],
)
def test_flags_that_only_steer_the_compiler_are_kept(flag):
    assert is_safe(flag, "iree-compile")


@given(
    st.sampled_from(["--iree-input-type=", "--pass-pipeline=", "--cse=a="]),
    st.sampled_from("/\\$`;|&<>'\"%\n@~*"),
)
def test_no_kept_flag_has_a_character_that_a_shell_or_a_path_needs(start, character):
    assert is_safe(f"{start}ab", "iree-opt") and not is_safe(f"{start}a{character}b", "iree-opt")


@pytest.mark.parametrize(
    ("attribute", "kept"),
    [
        ('preprocessing_pipeline = #util.preprocessing_pipeline<"cse">', True),
        (
            'preprocessing_pipeline = #util.preprocessing_pipeline<"snapshot-op-locations{filename=x}">',
            False,
        ),
        ('static_library_output = "x.o"', False),
        ('"static\\5Flibrary_output" = "x.o"', False),
    ],
)
def test_ir_that_could_write_a_file_needs_trust(attribute, kept, tmp_path):
    (tmp_path / "a.mlir").write_text(
        f"func.func @f() attributes {{{attribute}}} {{\n  return\n}}\n"
    )
    guesses = guesses_of(tmp_path / "a.mlir", tmp_path)
    assert (bool(guesses.programs), bool(guesses.missing)) == (kept, not kept)
    assert guesses_of(tmp_path / "a.mlir", tmp_path, trust=True).programs


@given(
    st.lists(
        st.sampled_from(["/", "//", " ", "RUN", "CHECK", ":", "(cpu)", "\n", "\r", '"', "\\", "x"])
    ).map("".join)
)
def test_no_title_or_program_gives_a_directive(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("draft")
    (folder / "given").write_text(text)
    copy_without_comments(folder / "given", folder / "copy", trust=True)
    draft = ReproDraft(folder / "copy", f'Reported as "{as_prose(text)}".')
    assert not draft.write(folder / "corpus", "a").directives


@pytest.mark.parametrize(
    "op",
    [
        'torch.operator "torch.aten.from_file"(%x) : (!t) -> !t',
        'torch.operator "torch.aten.neg(print(1))"(%x) : (!t) -> !t',
        "torch.constant.str \"a'); print('b\"",
    ],
)
def test_a_program_cannot_put_code_into_its_generated_reference(op):
    program = f"!t = !torch.vtensor<[4],f32>\nfunc.func @main(%x: !t) -> !t {{\n%y = {op}\nreturn %y : !t\n}}"
    with pytest.raises(Untranslatable):
        reference_without_inputs(program)
