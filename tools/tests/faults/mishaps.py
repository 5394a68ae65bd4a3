"""Ways to catch a real run in the act, and small disks and indexes to run it against."""

import io
import json
import os
import shlex
import signal
import subprocess
import sysconfig
import threading
import time
import zipfile
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

from support import COMMAND, IDENTITY, Ran, heed_ctrl_c, wrapper

CPU = ("--target", "cpu")
SIGNALS = pytest.mark.parametrize(
    "number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name
)


def eventually(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def exit_code_after(number):
    return -number if number == signal.SIGKILL else 130


def statuses(ran):
    return {result["repro"]: result["status"] for result in ran.results}


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Hold:
    """Keeps the real compiler waiting, at no cost, for flags from a named pipe."""

    def __init__(self, folder):
        self.pipe, self.writer = folder / "flags", None
        os.mkfifo(self.pipe)
        self.flags = f"--mlir-disable-threading @{self.pipe}"
        self.program = f"// FLAGS: {self.flags}\n{IDENTITY}"

    def wait_for_compiler(self):
        def opened():
            with suppress(OSError):
                self.writer = os.open(self.pipe, os.O_WRONLY | os.O_NONBLOCK)
            return self.writer

        eventually(opened)

    def release(self):
        self.pipe.unlink()
        self.pipe.touch()
        if self.writer:
            os.close(self.writer)


class Started:
    """The command line, running."""

    def __init__(self, project, *arguments, env=None, command=COMMAND):
        self.name = project.root / f"started-{id(self)}"
        with open(f"{self.name}.out", "w") as out, open(f"{self.name}.err", "w") as err:
            self.process = subprocess.Popen(
                [*command, *(str(word).format(json=f"{self.name}.json") for word in arguments)],
                cwd=project.root,
                env=os.environ | (env or {}),
                stdout=out,
                stderr=err,
                preexec_fn=heed_ctrl_c,
            )

    def printed(self, suffix):
        return self.name.with_suffix(suffix).read_text()

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def open_files(self):
        return psutil.Process(self.process.pid).open_files()

    def program(self, name):
        """The real one, and not the script of that name that starts it."""
        (found,) = [p for p in self.descendants() if os.path.basename(p.exe()) == name]
        return found

    def stop(self, *numbers):
        """Signal it, and see that nothing that it started lives on."""
        descendants = self.descendants()
        assert descendants
        for number in numbers:
            self.process.send_signal(number)
        ran = self.finish()
        eventually(lambda: not any(map(is_alive, descendants)), seconds=30)
        return ran

    def finish(self):
        try:
            code = self.process.wait(300)
        finally:
            self.process.kill()
        assert "Traceback" not in self.printed(".err"), self.printed(".err")
        has_json = self.name.with_suffix(".json").exists()
        document = json.loads(self.printed(".json")) if has_json else None
        return Ran(code, self.printed(".out"), self.printed(".err"), document)


def with_mounts(script):
    """The command line in a mount namespace of its own, where `script` runs first."""
    unshare = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    with suppress(OSError):
        if not subprocess.run([*unshare, "mount -t tmpfs x /tmp"], capture_output=True).returncode:
            return [*unshare, f'{script}; exec "$@"', "sh", *COMMAND]
    pytest.skip("this machine does not let a user mount a file system")


def small_disk(folder, size):
    folder.mkdir(parents=True, exist_ok=True)
    return f"mount -t tmpfs -o size={size} small {shlex.quote(str(folder))}"


def build_that(project, misbehaviour):
    """A build folder: the real compiler, except for files named `bad`."""
    script = wrapper("iree-compile", f'case "$*" in *bad.mlir*) {misbehaviour};; esac')
    project.write("build/tools/iree-compile", script).chmod(0o755)
    return project.root / "build"


def _wheel(package, version, files):
    info = f"{package}-{version}.dist-info"
    # As IREE's own wheels are, it is built for one Python.
    tag = f"cp311-cp311-{sysconfig.get_platform().replace('-', '_').replace('.', '_')}"
    files |= {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {package}\nVersion: {version}\n",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n",
        f"{info}/RECORD": "",
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100755 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return {f"{package}-{version}-{tag}.whl": data.getvalue()}


def pip_settings(url):
    """pip may ask this address, and no other."""
    return {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": url,
        "PIP_EXTRA_INDEX_URL": "",
        "PIP_FIND_LINKS": "",
        "PIP_NO_INDEX": "0",
        "PIP_NO_CACHE_DIR": "1",
        "PIP_RETRIES": "0",
        "PIP_DEFAULT_TIMEOUT": "300",
        "no_proxy": "127.0.0.1",
    }


@contextmanager
def package_index(*versions, library_size=1000):
    """Small wheels that hand their work to the installed IREE. While `flowing` is clear, the
    download of a compiler stalls half-way."""
    wheels = {}
    for version in versions:
        compiler = {
            "iree/compiler/_mlir_libs/iree-compile": wrapper("iree-compile"),
            "iree/compiler/_mlir_libs/libIREECompiler.so": bytes(library_size),
        }
        runtime = {"iree/_runtime_libs/iree-run-module": wrapper("iree-run-module")}
        wheels |= _wheel("iree_base_compiler", version, compiler)
        wheels |= _wheel("iree_base_runtime", version, runtime)
    page = "<!DOCTYPE html>" + "".join(f'<a href="/{name}">{name}</a>' for name in wheels)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.logins.add(self.headers.get("Authorization"))
            body = wheels.get(self.path[1:], page.encode())
            self.send_response(200)
            self.send_header(
                "Content-Type", "application/zip" if body[:2] == b"PK" else "text/html"
            )
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(body[:100])
                if self.path.startswith("/iree_base_compiler"):
                    server.downloads.append(self.path)
                    server.flowing.wait()
                self.wfile.write(body[100:])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.downloads, server.flowing = [], threading.Event()
        server.logins, server.url = set(), f"http://127.0.0.1:{server.server_port}/simple"
        server.env = pip_settings(server.url)
        server.flowing.set()
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.flowing.set()
            server.shutdown()
