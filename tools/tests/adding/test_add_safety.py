"""`add` loses nothing, leaks nothing, and reads any report in linear time."""

import gzip
import lzma
import signal
import subprocess
import sys
import tarfile

import pytest
from reports import NOT_LOWERED, UNKNOWN_OP, add, bug_form, corpus_files, guesses_of

from iree_regress.authoring.draft import Reference, ReproDraft
from iree_regress.authoring.install import installed
from iree_regress.authoring.references import computes_in_f64
from iree_regress.system.faults import Fault
from support import DOUBLE, IDENTITY, reference

# It dies before the Nth change of a name in the corpus.
KILLED = """
import os, signal, sys
from pathlib import Path
from iree_regress.authoring.install import installed
from iree_regress.repro.repro import Repro

scratch, corpus, left = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
def count(event, arguments):
    global left
    if event == "os.rename" and (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
with installed(Repro.load(scratch / "repros/a/b.mlir", "a/b", scratch), corpus):
    os.kill(os.getpid(), signal.SIGKILL)
"""
WHOLE = ["golden/a/b.json", "repros/a/Inputs/b/w.txt", "repros/a/b.mlir", "repros/a/b.py"]


def staged(tmp_path, id="a/b", program=DOUBLE, beside="Inputs/b/w.txt"):
    (tmp_path / "program").write_text(program)
    given = Reference(reference("return x + x"), {beside: tmp_path / "program"})
    scratch = tmp_path / "scratch"
    repro = ReproDraft(tmp_path / "program", "Doubles.", reference=given).write(scratch, id)
    repro.golden(".json").parent.mkdir(parents=True)
    repro.golden(".json").write_text("{}")
    return repro


def kill_after(renames, repro, project):
    argv = [sys.executable, "-c", KILLED, repro.corpus, project.root, str(renames)]
    assert subprocess.run(argv).returncode == -signal.SIGKILL


def install(repro, project):
    with installed(repro, project.root):
        pass


@pytest.mark.parametrize("renames", range(6))
def test_a_kill_leaves_no_half_repro_and_the_same_command_then_works(project, tmp_path, renames):
    repro = staged(tmp_path)
    kill_after(renames, repro, project)
    if (project.root / "repros/a/b.mlir").exists():
        assert set(WHOLE) <= set(corpus_files(project))
    install(repro, project)
    assert corpus_files(project) == WHOLE


def test_the_next_add_clears_away_what_a_killed_one_left(project, tmp_path):
    kill_after(3, staged(tmp_path), project)
    assert "golden/a/b.json" in corpus_files(project)
    install(staged(tmp_path, "c/d"), project)
    assert all("/c/" in name for name in corpus_files(project))


def test_what_was_edited_or_finished_after_a_kill_is_kept(project, tmp_path):
    kill_after(9, staged(tmp_path), project)
    with pytest.raises(Fault, match="never overwritten"):
        install(staged(tmp_path, program=IDENTITY), project)
    mine = project.write("repros/a/b.py", "mine")
    with pytest.raises(Fault, match="never overwritten"):
        install(staged(tmp_path), project)
    assert mine.read_text() == "mine" and set(WHOLE) <= set(corpus_files(project))


@pytest.mark.parametrize("name", [*WHOLE, "golden/a/b.npz"])
@pytest.mark.parametrize("is_a_dangling_link", [False, True])
def test_no_file_is_replaced(project, tmp_path, name, is_a_dangling_link):
    mine = project.write(name, "mine")
    if is_a_dangling_link:
        mine.unlink()
        mine.symlink_to(tmp_path / "gone")
    with pytest.raises(Fault, match="never overwritten"):
        install(staged(tmp_path), project)
    assert mine.is_symlink() or mine.read_text() == "mine"
    assert corpus_files(project) == [name] * (not is_a_dangling_link)


def test_a_helper_does_not_become_the_reference_of_another_repro(project, tmp_path):
    project.add("a/helper", IDENTITY)
    with pytest.raises(Fault, match="Inputs/"):
        install(staged(tmp_path, beside="helper.py"), project)


def test_a_late_error_takes_the_files_back(project, tmp_path):
    with pytest.raises(OSError, match="full"), installed(staged(tmp_path), project.root):
        raise OSError("the disk is full")
    assert not corpus_files(project)


def test_no_secret_reaches_the_repro_or_the_output(project, monkeypatch):
    token = "ghp_MadeUp0123456789"
    monkeypatch.setenv("GH_TOKEN", token)
    note = f'{{a = "{token}", b = "https://ada:hunter22@example.org/w"}}'
    program = UNKNOWN_OP.replace("(%x) :", f"(%x) {note} :")
    report = f"# Fails with {token}\n{bug_form(program.replace('%y', '%z'), NOT_LOWERED)}"
    url = "https://ada:hunter22@example.org/1?page=2&token=abcdefgh"
    sources = [project.write("a.mlir", program), "-"]
    for source, options in zip(sources, (["--issue", url], []), strict=True):
        ran = add(project, source, *options, "--target", "cpu", "--compile-only", stdin=report)
        assert ran.code == 0, ran.text
        files = [name + (project.root / name).read_text() for name in corpus_files(project)]
        written = "".join([ran.text, *files]).lower()
        assert not [s for s in ("madeup0123", "hunter22", "abcdefgh") if s in written]
    assert "// issue: https://example.org/1?page=2\n" in written


def test_a_file_that_holds_a_token_is_not_copied(project, tmp_path, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "ghp_MadeUp0123456789")
    with pytest.raises(Fault, match="would hold a token"):
        install(staged(tmp_path, program=f"{DOUBLE}// ghp_MadeUp0123456789\n"), project)


@pytest.mark.parametrize(
    ("line", "computes"),
    [
        ("%0 = torch.aten.to.dtype %x : !torch.vtensor<[2],f32> -> !torch.vtensor<[2],f64>", True),
        ("%0 = arith.extf %x : f32 to f64", True),
        ("%0 = stablehlo.convert %x : (tensor<2xf32>) -> tensor<2xf64>", True),
        ('%0 = "a.b"(%x) {epsilon = 1.0e-5 : f64} : (f32) -> f32 // tensor<f64>', False),
    ],
)
def test_f64_is_seen_inside_a_program(tmp_path, line, computes):
    (tmp_path / "a.mlir").write_text(line)
    assert computes_in_f64(tmp_path / "a.mlir") is computes


@pytest.mark.slow
def test_a_model_that_computes_in_f64_keeps_it_and_has_no_bug(project):
    pytest.importorskip("torch")
    inputs = "torch.tensor([1.5, 2.5]), torch.tensor([1e9, 1e9])"
    model = reference("return ((x.double() + b.double()) - b.double()).float()", inputs, "x, b")
    ran = add(project, project.write("sum.py", model), "--target", "cpu")
    text = (project.root / "repros/reported/sum.mlir").read_text()
    assert ran.code == 0 and "matches torch" in ran.out and "BUG" not in text
    assert "// FLAGS: --iree-input-demote-f64-to-f32=false" in text


@pytest.mark.slow
def test_only_what_a_model_opens_is_copied(project):
    pytest.importorskip("torch")
    model = """\
        import torch
        from pathlib import Path
        from layers.scale import scaled
        FACTOR = float(Path(__file__).with_name("fac" + "tor.txt").read_text())
        def inputs(): return (torch.tensor([1.0, 2.0]),)
        def reference(x): return scaled(x, FACTOR)
        if __name__ == "__main__":
            import training
            print(open("secrets.env").read())
        """
    beside = {"secrets.env": "PASSWORD=made-up", "training.py": "", "factor.txt": "3"}
    for name, text in {**beside, "layers/scale.py": "def scaled(x, f): return x * f"}.items():
        project.write(f"my work/{name}", text)
    ran = add(project, project.write("my work/net.py", model), "--target", "cpu")
    assert ran.code == 0, ran.text
    copied = [
        name.partition("Inputs/net/")[2] for name in corpus_files(project) if "Inputs" in name
    ]
    assert copied == ["factor.txt", "layers/scale.py", "model.py"]


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress])
@pytest.mark.parametrize("parts", [1, 4])
def test_an_oversized_compressed_file_is_refused_unwritten(tmp_path, monkeypatch, compress, parts):
    monkeypatch.setenv("IREE_REGRESS_ADD_SIZE_LIMIT", "3000000")
    (tmp_path / "a").write_bytes(compress(b"x" * (4_000_000 // parts)) * parts)
    with pytest.raises(Fault, match="more than 3,000,000 bytes"):
        guesses_of(tmp_path / "a", tmp_path)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["a"]


def test_a_tar_with_a_huge_header_is_refused_unread(tmp_path):
    with tarfile.open(tmp_path / "a.tgz", "w:gz", format=tarfile.GNU_FORMAT) as archive:
        archive.addfile(tarfile.TarInfo("a"))
        archive.addfile(tarfile.TarInfo("x" * 2_000_000))
    with pytest.raises(Fault, match="a header of 2,000,001 bytes"):
        guesses_of(tmp_path / "a.tgz", tmp_path)


def test_an_inline_image_changes_no_guess(tmp_path):
    report = bug_form(UNKNOWN_OP, "It never finishes.")
    image = f"![shot](data:image/png;base64,{'iVB/nan+crash/' * 15_000})\n"
    (tmp_path / "a.md").write_text(report + image)
    guesses = guesses_of(tmp_path / "a.md", tmp_path)
    assert guesses.failure.outcomes == ("hang",) and len(guesses.programs) == 1
