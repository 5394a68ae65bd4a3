"""Where a program comes from, and the limits on it. GitHub is a server on loopback."""

import bz2
import gzip
import io
import subprocess
import tarfile
import time
from contextlib import contextmanager
from datetime import date

import pytest
from reports import NOT_LOWERED, UNKNOWN_OP, add, corpus_files, fenced, guesses_of, programs_of

from bisecting.stand_ins import serving, zipped
from iree_regress.system.faults import Fault
from iree_regress.toolchain.toolchain import Toolchain
from support import DOUBLE, IDENTITY

ISSUE = "/repos/acme/nets/issues/7"
SCRIPT = "#!/bin/bash\ntouch ran\niree-compile b.mlir \\\n --iree-hal-target-device=hip --iree-opt-level=O2\n"


def tarred(files, mode="w:gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                member.type, member.linkname, content = tarfile.SYMTYPE, content[0], ""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
    return data.getvalue()


@pytest.fixture
def github(monkeypatch):
    """Serves `routes(url)`, a body or a whole answer for each path; lists go one entry a page."""

    @contextmanager
    def serve(routes):
        def answer(path, query, headers):
            url = f"http://{headers['Host']}"
            found = routes(url).get(path, (404, {}, {"message": "Not Found"}))
            if not isinstance(found, list):
                return found if isinstance(found, tuple) else (200, {}, found)
            page = int(query.get("page", 1))
            link = {"Link": f'<{url}{path}?page={page + 1}>; rel="next"'}
            return 200, link if page < len(found) else {}, found[page - 1 : page]

        with serving(answer) as server:
            monkeypatch.setenv("IREE_REGRESS_GITHUB_API", server.url)
            yield server

    return serve


def issue(body, **rest):
    return {
        "title": "[cpu] Shuffle is refused",
        "body": body,
        "html_url": "https://github.com/acme/nets/issues/7",
        "created_at": "2025-02-10T08:00:00Z",
        **rest,
    }


@pytest.mark.parametrize(
    "source", ["acme/nets#7", "https://github.com/acme/nets/issues/7#issuecomment-1"]
)
def test_an_issue_comes_with_its_comments_gists_and_attachments(
    github, tmp_path, monkeypatch, source
):
    def routes(url):
        body = f"{NOT_LOWERED}\r\n[all.zip]({url}/user-attachments/files/5/all.zip)\r\n### Version information\r\n\r\nabc1234"
        comments = [
            None,
            "https://gist.github.com/ada/0a1b2c3d4e",
            f"{url}/user-attachments/files/6/gone.zip",
        ]
        gist = {
            "small.mlir": {"truncated": False, "content": IDENTITY},
            "large.mlir": {"truncated": True, "content": "func", "raw_url": f"{url}/raw/large"},
        }
        return {
            ISSUE: issue(body),
            f"{ISSUE}/comments": [{"body": comment} for comment in comments],
            "/gists/0a1b2c3d4e": {"files": gist},
            "/raw/large": DOUBLE.encode(),
            "/user-attachments/files/5/all.zip": (302, {"Location": f"{url}/signed"}, b""),
            "/signed": zipped({"b.mlir": UNKNOWN_OP, "compile.sh": SCRIPT}),
            "/repos/iree-org/iree/commits/abc1234": {
                "commit": {"committer": {"date": "2024-12-24T08:00:00Z"}}
            },
        }

    monkeypatch.setenv("GITHUB_TOKEN", "not-a-real-token")
    with github(routes) as server:
        guesses = guesses_of(source, tmp_path)
    assert programs_of(guesses) == [UNKNOWN_OP, IDENTITY, DOUBLE]
    assert (guesses.id, guesses.issue) == ("reported/shuffle_is_refused", issue("")["html_url"])
    assert (guesses.commands[0].backends, guesses.day) == (("rocm",), date(2024, 12, 24))
    assert len(guesses.missing) == 1 and "gone.zip answered 404" in guesses.missing[0]
    assert server.requests[0] == (ISSUE, "Bearer not-a-real-token")


@pytest.mark.parametrize("tail", ["/{}", "/raw/{}/a.mlir", "/{}#file-a-mlir"])
def test_a_gist_is_read_at_the_revision_that_its_link_names(github, tmp_path, tail):
    revision = "1f" * 20
    routes = {
        ISSUE: issue(f"https://gist.github.com/ada/0a1b2c3d4e{tail.format(revision)}"),
        f"{ISSUE}/comments": [],
        "/gists/0a1b2c3d4e": {"files": {"a.mlir": {"content": IDENTITY}}},
        f"/gists/0a1b2c3d4e/{revision}": {"files": {"a.mlir": {"content": DOUBLE}}},
    }
    with github(lambda url: routes):
        assert programs_of(guesses_of("acme/nets#7", tmp_path)) == [DOUBLE]


def test_a_pull_request_comes_with_its_reviews(github, tmp_path):
    routes = {
        ISSUE: issue(None, pull_request={}),
        f"{ISSUE}/comments": [],
        "/repos/acme/nets/pulls/7/reviews": [{"body": fenced(DOUBLE)}],
        "/repos/acme/nets/pulls/7/comments": [{"body": fenced(IDENTITY)}],
    }
    with github(lambda url: routes):
        guesses = guesses_of("https://github.com/acme/nets/pull/7/files", tmp_path)
    assert programs_of(guesses) == [DOUBLE, IDENTITY]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((404, {}, {"message": "Not Found"}), "there is no issue acme/nets#7; if it is private"),
        (
            (403, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 10**5}, {}),
            "rate limit",
        ),
        ((200, {}, {"message": "hello"}), "did not answer as GitHub's API does"),
    ],
    ids=["absent", "rate limit", "not GitHub"],
)
def test_a_refusal_by_github_is_a_fault(github, project, answer, words):
    with github(lambda url: {ISSUE: answer}):
        ran = add(project, "acme/nets#7")
    assert ran.code == 2 and words in ran.err


def test_a_link_to_another_host_is_named_and_not_followed(github, tmp_path):
    with serving(lambda *_: (200, {}, DOUBLE.encode())) as other:
        links = f"{other.url}/model.mlir and {other.url}/user-attachments/files/5/a.zip"
        with github(lambda url: {ISSUE: issue(links), f"{ISSUE}/comments": []}):
            guesses = guesses_of("acme/nets#7", tmp_path)
    assert not other.requests and not guesses.programs and len(guesses.missing) == 2


def test_a_download_over_the_limit_is_named(github, tmp_path, monkeypatch):
    monkeypatch.setenv("IREE_REGRESS_ADD_SIZE_LIMIT", "50")
    path = "/user-attachments/files/5/a.mlir.txt"
    with github(
        lambda url: {ISSUE: issue(url + path), f"{ISSUE}/comments": [], path: DOUBLE.encode()}
    ):
        guesses = guesses_of("acme/nets#7", tmp_path)
    assert not guesses.programs and "larger than 50 bytes" in guesses.missing[0]


def test_python_from_an_issue_is_not_trusted_for_the_way_its_address_ends(github, project):
    code = f"import torch\nopen({str(project.root / 'ran')!r}, 'w')\ndef inputs(): ...\n"
    with github(lambda url: {ISSUE: issue(fenced(code, "python")), f"{ISSUE}/comments": []}):
        ran = add(project, "https://github.com/acme/nets/issues/7#model.py")
    assert ran.code == 1 and "is only run with --trust" in ran.out
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: tarred(files, "w")])
def test_an_archives_script_is_read_and_names_the_input(pack, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"x/a.mlir": DOUBLE, "x/b.mlir": UNKNOWN_OP, "x/go.sh": SCRIPT, "x/log": NOT_LOWERED}
    (tmp_path / "bug").write_bytes(pack(files))
    guesses = guesses_of("bug", tmp_path)
    assert programs_of(guesses) == [UNKNOWN_OP, DOUBLE]
    assert guesses.commands[0].flags == ("--iree-opt-level=O2",) and guesses.failure.messages
    assert not list(tmp_path.rglob("ran"))


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress])
def test_a_compressed_file_is_its_content(compress, tmp_path):
    (tmp_path / "a.mlir.z").write_bytes(compress(DOUBLE.encode()))
    assert programs_of(guesses_of(tmp_path / "a.mlir.z", tmp_path)) == [DOUBLE]


def test_a_link_in_an_archive_is_not_followed(tmp_path):
    (tmp_path / "mine.mlir").write_text(DOUBLE)
    (tmp_path / "a.tgz").write_bytes(tarred({"a.mlir": (str(tmp_path / "mine.mlir"),)}))
    assert not guesses_of(tmp_path / "a.tgz", tmp_path).programs


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.mlir": DOUBLE, "x/../../b.mlir": DOUBLE}, "leaves the archive"),
        ({"/b.mlir": DOUBLE}, "leaves the archive"),
        ({"a": "x" * 600, "b": "x" * 600}, "more than 1,000 bytes"),
        (dict.fromkeys(map(str, range(1001)), ""), "more than 1,000 members"),
    ],
    ids=["upwards", "absolute", "size", "members"],
)
def test_an_archive_is_refused_before_any_of_it_is_unpacked(
    pack, files, words, tmp_path, monkeypatch
):
    monkeypatch.setenv("IREE_REGRESS_ADD_SIZE_LIMIT", "1000")
    (tmp_path / "a").write_bytes(pack(files))
    with pytest.raises(Fault, match=words):
        guesses_of(tmp_path / "a", tmp_path)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["a"]


def test_bytecode_is_stored_as_text(tmp_path):
    with Toolchain.installed().open() as programs:
        argv = [programs.path("iree-opt"), "--emit-bytecode", "-o", tmp_path / "a.mlirbc"]
        subprocess.run(argv, input=DOUBLE, text=True, check=True)
    (text,) = programs_of(guesses_of(tmp_path / "a.mlirbc", tmp_path))
    assert "arith.addf" in text


def test_onnx_goes_through_the_importer(tmp_path):
    onnx = pytest.importorskip("onnx")
    graph = (
        '<ir_version: 8, opset_import: ["" : 17]> g (float[4] x) => (float[4] y) { y = Relu(x) }'
    )
    onnx.save(onnx.parser.parse_model(graph), tmp_path / "a.onnx")
    (text,) = programs_of(guesses_of(tmp_path / "a.onnx", tmp_path))
    assert '"onnx.Relu"' in text


def test_a_given_program_takes_the_place_of_the_reports(project):
    report = project.write("report.md", f"{fenced(DOUBLE)}{NOT_LOWERED}\nSee all.zip")
    ran = add(project, report, "--dry-run", "--program", project.write("mine.mlir", UNKNOWN_OP))
    assert "mine.mlir" in ran.out and "torch.operator" in ran.out
    assert "program 2" not in ran.out and "missing" not in ran.out


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (zipped({"a.mlir": DOUBLE})[:60], [], "cannot be unpacked"),
        (tarred({"a.mlir": DOUBLE})[:60], [], "cannot be unpacked"),
        (b"ML\xefR\x0dnonsense", [], "no release reads this bytecode"),
        (DOUBLE.encode("utf-16"), [], "not UTF-8 text"),
        (DOUBLE.encode(), ["--name", "../up"], "expected AREA/NAME"),
        (DOUBLE.encode(), ["--candidate", "2"], "there are 1"),
        (DOUBLE.encode(), ["--version", "soon"], "not a release"),
        (DOUBLE.encode(), ["--issue", "x\n// RUN: y"], "is not a URL"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_a_fault_that_names_its_cause(project, content, options, words):
    (project.root / "source").write_bytes(content)
    ran = add(project, project.root / "source", *options)
    assert ran.code == 2 and words in ran.err and not corpus_files(project)
