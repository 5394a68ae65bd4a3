"""Nightlies, commits and servers that stand in for IREE's. Their programs are real releases'."""

import hashlib
import io
import json
import os
import shlex
import subprocess
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.store import store_folder
from support import FIRST_WITHOUT_GFX940, LAST_WITH_GFX940

GOOD, BAD = LAST_WITH_GFX940, FIRST_WITHOUT_GFX940
# A plain lit test that needs no compile: it passes on GOOD, and fails from BAD on.
QUICK_TEST = "// RUN: ! iree-compile --help-hidden | grep -c global-optimization-opt-level\n"
TOKEN = "ghp_notARealToken"
API = "/repos/iree-org/iree"


def release_folder(version):
    with select_toolchain(version).open():
        return (store_folder() / version).resolve()


def sha_of(name):
    return hashlib.sha1(str(name).encode()).hexdigest()


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """Stand-ins must not reach the user's cache, nor any request the real API."""
    releases = {version: release_folder(version) for version in (GOOD, BAD)}
    cache = tmp_path / "cache"
    (cache / "toolchains").mkdir(parents=True)
    for version, folder in releases.items():
        (cache / "toolchains" / version).symlink_to(folder)
    monkeypatch.setenv("IREE_REGRESS_CACHE", str(cache))
    monkeypatch.setenv("IREE_REGRESS_GITHUB_API", (tmp_path / "no-api").as_uri())
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    return cache


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100755 << 16
            archive.writestr(member, content)
    return data.getvalue()


def wheels(version, commit, behaves_as):
    """A compiler and a runtime wheel, by file name, that hand all work to a real release."""
    with select_toolchain(behaves_as).open() as programs:
        compiler, runtime = (shlex.quote(str(p)) for p in (programs.compiler, programs.runtime))
    banner = f'[ "$1" = --version ] && echo "IREE compiler version {version} @ {commit}" && exit'
    contents = {
        "iree_base_compiler": {
            "iree/compiler/_mlir_libs/iree-compile": f'#!/bin/sh\n{banner}\nexec {compiler} "$@"\n'
        },
        "iree_base_runtime": {
            "iree/_runtime_libs/iree-run-module": f'#!/bin/sh\nexec {runtime} "$@"\n'
        },
    }
    return {
        f"{name}-{version}-py3-none-any.whl": zipped(
            files
            | {
                f"{name}-{version}.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
                f"{name}-{version}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
                f"{name}-{version}.dist-info/RECORD": "",
            }
        )
        for name, files in contents.items()
    }


@contextmanager
def serving(answer):
    """`answer(path, query, headers)` gives a status, headers and a body (bytes, or else JSON)."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            server.requests.append((url.path, self.headers.get("Authorization")))
            status, headers, body = answer(url.path, dict(parse_qsl(url.query)), self.headers)
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def nightly_page(files):
    """As IREE's generate_release_index.py writes it: whole URLs, unquoted. None is a dead link."""

    def answer(path, query, headers):
        if path == "/pip-release-links.html":
            base = f"http://{headers['Host']}/releases/download"
            links = "".join(f"<a href={base}/{name}>{name}</a><br>\n" for name in files)
            page = f"<!DOCTYPE html>\n<html><body>\n{links}</body></html>"
            return 200, {"Content-Type": "text/html"}, page.encode()
        content = files.get(path.rpartition("/")[2])
        return (200, {}, content) if content else (404, {}, b"")

    return serving(answer)


@contextmanager
def ci(shas, packages, page_size=3):
    """GitHub's API for a line of commits, oldest first, and the host that it redirects to.

    `packages` maps a commit to its artifact, "expired" or "gone" (listed, but 410).
    """

    def compare(path, query, host):
        first, last = path.rpartition("/")[2].split("...")
        positions = range(shas.index(first) + 1 if first in shas else 1, shas.index(last) + 1)
        commits = [
            {
                "sha": shas[n],
                "parents": [{"sha": shas[n - 1]}],
                "commit": {"message": f"Change {n} for @all\n\nWhy."},
            }
            for n in positions
        ]
        page = int(query.get("page", 1))
        following = f'<http://{host}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
        links = {"Link": following} if page * page_size < len(commits) else {}
        return 200, links, {"commits": commits[(page - 1) * page_size : page * page_size]}

    def answer(path, query, headers):
        if headers.get("Authorization") != f"Bearer {TOKEN}":
            return 401, {}, {"message": "Bad credentials"}
        match path.removeprefix(API).split("/")[1:]:
            case ["compare", _]:
                return compare(path, query, headers["Host"])
            case ["actions", "workflows", "pkgci.yml", "runs"]:
                runs = [{"id": 9999, "event": "pull_request"}]
                if query["head_sha"] in packages:
                    runs.append({"id": shas.index(query["head_sha"]), "event": "push"})
                return 200, {}, {"total_count": len(runs), "workflow_runs": runs}
            case ["actions", "runs", run, "artifacts"] if int(run) < len(shas):
                expired = packages[shas[int(run)]] == "expired"
                artifact = {"id": int(run), "name": "linux_x86_64_release_packages"}
                return 200, {}, {"total_count": 1, "artifacts": [artifact | {"expired": expired}]}
            case ["actions", "artifacts", number, "zip"]:
                if isinstance(packages[shas[int(number)]], str):
                    return 410, {}, {"message": "Artifact has expired"}
                return 302, {"Location": f"{storage.url}/{shas[int(number)]}?sig=x"}, b""
        return 404, {}, {"message": "Not Found"}

    with serving(lambda path, *_: (200, {}, packages[path[1:]])) as storage, serving(answer) as api:
        yield api, storage


def artifact(sha, behaves_as):
    return zipped(wheels(f"3.3.0.dev0+{sha}", sha, behaves_as))


def git(folder, *arguments, check=True):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "LC_ALL": "C"}
    argv = ["git", "-C", folder, *identity, *map(str, arguments)]
    return subprocess.run(argv, env=env, capture_output=True, text=True, check=check).stdout.strip()


BUILD = 'test -d "$(cat release)" && ln -sfn "$(cat release)" build'


def repository(folder, releases):
    """One commit for each release, which BUILD then selects. None is a commit that does not build."""
    folder.mkdir()
    git(folder, "init", "--initial-branch=main")
    (folder / ".gitignore").write_text("build\n")
    shas = []
    for number, release in enumerate(releases):
        (folder / "release").write_text(str(release_folder(release)) if release else "broken")
        git(folder, "add", "release", ".gitignore")
        git(folder, "commit", "--allow-empty", "-m", f"Change {number}")
        shas.append(git(folder, "rev-parse", "HEAD"))
    return shas
