"""Secrets reach no repro and no file, and foreign text steers nothing. All secrets are made up."""

import base64
import io
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mishaps import CPU, Started, eventually, package_index

from iree_regress.commands.terminal import paint, say
from iree_regress.system import process
from iree_regress.system.safe_text import printable, without_secrets
from support import IDENTITY, reference

SECRET = "made-up-0123456789"
LOGIN = f"http://me:{SECRET}@127.0.0.1:9/simple"
HOLDERS = {
    **dict.fromkeys(["GH_TOKEN", "GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD"], SECRET),
    **dict.fromkeys(["PIP_INDEX_URL", "https_proxy", "IREE_REGRESS_GITHUB_API"], LOGIN),
    "HTTP_PROXY": f"me:{SECRET}@127.0.0.1:9",
    "UV_INDEX": f"http://{SECRET}@127.0.0.1:9/",
    "MIRROR": f"http://127.0.0.1:9/?token={SECRET}",
}


def leaks(folder):
    return [p for p in folder.rglob("*") if p.is_file() and SECRET.encode() in p.read_bytes()]


@pytest.fixture
def own_folders(tmp_path):
    (tmp_path / "tmp").mkdir()
    return {"IREE_REGRESS_CACHE": str(tmp_path / "cache"), "TMPDIR": str(tmp_path / "tmp")}


@pytest.mark.parametrize("name", HOLDERS)
def test_a_secret_is_masked_and_kept_from_children(monkeypatch, tmp_path, name):
    monkeypatch.setenv(name, HOLDERS[name])
    assert without_secrets(f"a {SECRET} b") == "a *** b"
    process.run(["env"], stdout=tmp_path / "env")
    assert not leaks(tmp_path)


def test_other_variables_are_left_alone(monkeypatch):
    for name in ("TOKENIZERS_PARALLELISM", "HF_TOKEN_PATH", "SSH_AUTH_SOCK", "PIP_INDEX_URL"):
        monkeypatch.setenv(name, "http://127.0.0.1:9/a@b")
        assert process.run(["printenv", name]).output == "http://127.0.0.1:9/a@b\n"


def test_a_secret_that_a_child_needs_is_masked_in_its_output_and_log(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_TOKEN", SECRET)
    in_halves = ["sh", "-c", "printf %s ${HF_TOKEN%-*}; sleep 0.1; printf %s -${HF_TOKEN##*-}"]
    finished = process.run(in_halves, with_secrets=True, log=tmp_path / "log")
    assert finished.output == (tmp_path / "log").read_text() == "***"
    monkeypatch.setenv("IREE_REGRESS_PASS_ENV", "OTHER,HF_TOKEN")
    assert process.run(in_halves).output == "***"


def test_no_secret_reaches_a_record_a_report_or_a_kept_folder(project, tmp_path, own_folders):
    project.add("a", '// RUN: env > %t; echo "fetching with $GH_TOKEN $PIP_INDEX_URL" >&2; false\n')
    project.add("b", IDENTITY, "import os\nraise RuntimeError(os.environ)\n" + reference("pass"))
    env = HOLDERS | own_folders
    ran = project.cli("run", *CPU, "--json", "out.json", "--junit", "out.xml", env=env)
    recorded = project.cli("history", "a", "--iree", "installed", "--record", env=env)
    assert "fetching with" in (project.root / "golden/a.json").read_text()
    assert "RuntimeError" in ran.err
    assert (SECRET in ran.text + recorded.text, leaks(tmp_path)) == (False, [])


def test_a_password_reaches_the_nightly_page_and_nothing_else(project, tmp_path, own_folders):
    project.add("a", "// RUN: true\n")
    arguments = ("run", "--iree", "nightly", "--json", "out.json")
    with package_index("3.99.0rc20990101") as index:
        page = {"IREE_REGRESS_NIGHTLY_INDEX": index.url.replace("//", f"//me:{SECRET}@")}
        env = index.env | own_folders | page
        index.flowing.clear()
        started = Started(project, *arguments, env=env)
        eventually(lambda: index.downloads)
        commands = [word for child in started.descendants() for word in child.cmdline()]
        index.flowing.set()
        assert started.finish().code == 0
    assert ("download" in commands, SECRET in " ".join(commands)) == (True, False)
    assert f"Basic {base64.b64encode(f'me:{SECRET}'.encode()).decode()}" in index.logins
    unreachable = project.cli(*arguments, env=env)
    assert "cannot list iree-base-compiler at http://***@127.0.0.1" in unreachable.err
    assert (SECRET in unreachable.text, leaks(tmp_path)) == (False, [])


STEERING = ["::error::", "::error ", "::add-mask::", "##[", "\x1b", "\x9b", "\r", "\x07", "\u202e"]


@given(st.lists(st.sampled_from([*STEERING, ":", "#", "error", "\n", " "])).map("".join))
def test_printable_text_steers_nothing(text):
    shown = printable(text)
    assert [piece for piece in STEERING if piece in shown] == []
    assert printable(shown) == shown


def test_a_stack_trace_is_printed_as_it_is():
    text = "#3 mlir::detail::run(::mlir::Operation*)\n\tgröße: %0 = #map[0]"
    assert printable(text) == text


def test_our_colours_show_and_a_childs_do_not(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.delenv("NO_COLOR", raising=False)
    say(paint("fails", "red") + " \x1b[32mok")
    assert terminal.getvalue() == "\x1b[31mfails\x1b[39m \\x1b[32mok\n"


def test_what_a_repro_prints_is_text_under_run_and_pytest(project):
    project.add("a", "// RUN: cat %S/said >&2; false\n")
    project.write("repros/said", "::error::boom ##[error]bang \x1b]0;title\x07\n")
    under_pytest = [sys.executable, "-m", "pytest"]
    for ran in (project.cli("run"), Started(project, "repros", command=under_pytest).finish()):
        assert (ran.code, "boom" in ran.text) == (1, True)
        assert [piece for piece in STEERING if piece in ran.text] == []
