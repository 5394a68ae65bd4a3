"""No answer is used again after something that it was made from has changed."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import save_file

from iree_regress.evaluation.command_reads import command_reads
from iree_regress.reference import oracle
from iree_regress.reference.oracle import expected_values, live_values
from iree_regress.reference.stored import stored_form, stored_values
from iree_regress.repro.corpus import load_repro
from support import IDENTITY, reference, result_of

PRELUDE = """import os, subprocess, numpy as np
from pathlib import Path
HERE = Path(__file__).parent
def optional():
    try:
        return __import__("extra").FACTOR
    except ImportError:
        return 2
"""


def text(name, form="{}"):
    return lambda folder, n: (folder / name).write_text(form.format(n))


def only_later(edit):
    return lambda folder, n: n == 2 or edit(folder, n)


# How a reference comes by a factor, and how that factor is set. No name can be read off the text.
WAYS = {
    "sibling": ("float(Path(__file__).with_suffix('.' + 'txt').read_text())", text("a.txt")),
    "package": ("__import__('pack.ops').ops.FACTOR", text("pack/ops.py", "FACTOR = {}")),
    "absent_file": ("3 if (HERE / 'three').exists() else 2", only_later(text("three"))),
    "absent_module": ("optional()", only_later(text("extra.py", "FACTOR = {}"))),
    "listing": ("1 + len(os.listdir(HERE / 'pack'))", lambda f, n: (f / f"pack/{n}").touch()),
    "numpy": (
        "float(np.fromfile(HERE / 'raw', np.float32)[0])",
        lambda folder, n: np.float32([n]).tofile(folder / "raw"),
    ),
    "torch": (
        "torch.from_file(f'{HERE}/raw', size=1, dtype=torch.float32)",
        lambda folder, n: np.float32([n]).tofile(folder / "raw"),
    ),
    "safetensors": (
        "__import__('safetensors.torch').torch.load_file(f'{HERE}/weights')['w']",
        lambda folder, n: save_file({"w": np.float32([n])}, folder / "weights"),
    ),
    "variable": ("float(os.getenv('FACTOR'))", lambda folder, n: None),
    "child": ("float(subprocess.check_output(['cat', HERE / 'data']))", text("data")),
}


def test_values_follow_whatever_the_reference_reads(project, monkeypatch):
    def factors(n):
        monkeypatch.setenv("FACTOR", str(n))
        for name, (_, edit) in WAYS.items():
            edit(paths[name].parent, n)
        live = live_values(list(paths.values()))
        return {name: live[path] for name, path in paths.items()}

    paths, repros = {}, {}
    for name, (factor, _) in WAYS.items():
        program = project.add(f"{name}/a", IDENTITY, PRELUDE + reference(f"return x * ({factor})"))
        (program.parent / "pack").mkdir()
        paths[name], repros[name] = program.with_suffix(".py"), load_repro(program)
    project.write("repros/sibling/secrets.env", "never opened")
    first = factors(2)
    assert {name: v.calls[0].results[0][0] for name, v in first.items()} == dict.fromkeys(WAYS, 2)
    assert [path.name for path in first["sibling"].reads.opened] == ["a.py", "a.txt"]
    known = [name for name in WAYS if name != "child"]
    assert stored_form(repros["child"], paths["child"], first["child"]) is None
    for name in known:
        golden = repros[name].golden(".npz")
        golden.parent.mkdir(parents=True)
        golden.write_bytes(stored_form(repros[name], paths[name], first[name]))

    clone = shutil.copytree(project.root, project.root.with_name("a clone"))
    (clone / "repros/package/pack/ops.py").write_bytes(b"# A comment.\r\nFACTOR = 2\r\n")
    for name in known:
        cloned = load_repro(clone / f"repros/{name}/a.mlir")
        assert stored_values(cloned, cloned.references[0]), name
    with monkeypatch.context() as patch:
        patch.setattr(oracle, "_run_torch", lambda missing, seed: missing and pytest.fail(missing))
        assert len(live_values([paths[name] for name in known])) == len(known)

    assert {name: v.calls[0].results[0][0] for name, v in factors(3).items()} == dict.fromkeys(
        WAYS, 3
    )
    assert [name for name in known if stored_values(repros[name], paths[name])] == []


def test_one_text_in_two_folders_and_values_stored_with_no_list(project, monkeypatch):
    paths = []
    for folder, factor in (("right", "1"), ("wrong", "3")):
        body = reference(f"return x * {WAYS['sibling'][0]}")
        paths.append(project.add(f"{folder}/a", IDENTITY, PRELUDE + body))
        project.write(f"repros/{folder}/a.txt", factor)
    live_values([path.with_suffix(".py") for path in paths])
    assert [result_of(path).outcome for path in paths] == ["pass", "wrong"]
    right, wrong = map(load_repro, paths)
    assert result_of(right.path).cached

    unlisted = replace(expected_values(right, right.references[0]), files=None)
    wrong.golden(".npz").parent.mkdir(parents=True)
    wrong.golden(".npz").write_bytes(unlisted.to_bytes())
    assert result_of(wrong.path).outcome == "wrong"
    monkeypatch.setattr(oracle, "torch_version", lambda: None)
    assert expected_values(wrong, wrong.references[0]).calls[0].results[0][0] == 1

    monkeypatch.undo()
    project.write("repros/right/a.txt", "2")
    assert result_of(right.path).outcome == "wrong"


@pytest.mark.parametrize(
    ("line", "name", "cached"),
    [
        ("grep -q yes %s.word", "a.mlir.word", True),
        ("grep -q yes < '%S/two words'", "two words", True),
        ("%python %S/Inputs/check.py", "Inputs/word", True),
        ("cd %S && grep -q yes word", "word", False),
        ("grep -q yes %S/w*d", "word", False),
        ("grep -rq yes %S/Inputs", "Inputs/word", False),
    ],
)
def test_a_file_that_a_run_line_reads(project, line, name, cached):
    path = project.add("a", f"// RUN: {line}\n// RUN: true %vmfb\n{IDENTITY}")
    check = "import os\nassert 'n' not in open(os.path.dirname(__file__) + '/word').read()"
    project.write("repros/Inputs/check.py", check)
    project.write(f"repros/{name}", "yes")
    results = [result_of(path) for _ in range(2)]
    assert [(r.outcome, r.cached) for r in results] == [("pass", False), ("pass", cached)]
    project.write(f"repros/{name}", "no")
    assert result_of(path).outcome == "check"


@pytest.mark.parametrize(
    "command",
    [
        "sh %S/script",
        "cat $HOME/x",
        'cat "$(dirname %s)/x"',
        "cat ../x",
        "cat %s | xargs cat",
        "true && ./tool",
        "iree-compile --flagfile=%S/flags",
        "iree-opt --transform-library-path=%p",
        "%python -I %S/x.py",
        "head /dev/urandom",
    ],
)
def test_commands_whose_reads_cannot_be_known(project, command):
    assert command_reads(load_repro(project.add("a", IDENTITY)), [command], []).unknown


def test_files_in_flags_are_known(project):
    repro = load_repro(project.add("a b/a", IDENTITY))
    command = (
        "not iree-opt --pass-pipeline='a(b{path=%S/spec.mlir})' %s 2>&1 >/dev/null | FileCheck %s"
    )
    reads = command_reads(repro, [command], ["--parameters=model=%S/w.irpa"])
    assert reads.are_current()
    for name in ("w.irpa", "spec.mlir"):
        made = project.write(f"repros/a b/{name}", "")
        assert reads.first_change() == str(made)
        made.unlink()
