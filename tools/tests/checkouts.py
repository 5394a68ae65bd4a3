"""A checkout and its CMake build, standing in for IREE's. The programs are a real release's,
and print no version, as a source build does."""

import os
import shlex
import subprocess

from iree_regress.toolchain.selection import select_toolchain

# With these, a commit has the same hash on every machine.
GIT_ENVIRONMENT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"} | {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in {
        "NAME": "Test",
        "EMAIL": "test@example.invalid",
        "DATE": "2026-12-01T12:00:00Z",
    }.items()
}


def write_programs(folder, release, version="(unknown)"):
    """The banner is that of llvmVersionPrinter in IREE's CompilerDriver.cpp."""
    folder.mkdir(parents=True, exist_ok=True)
    banner = shlex.quote(f"IREE (https://iree.dev):\n  IREE compiler version {version}")
    with select_toolchain(release).open() as programs:
        for name, real in programs.paths.items():
            (folder / name).write_text(
                f'#!/bin/sh\n[ "$1" = --version ] && exec echo {banner}\n'
                f'exec {shlex.quote(str(real))} "$@"\n'
            )
            (folder / name).chmod(0o755)
    return folder


class Checkout:
    """Its one source file names the release that a build of it behaves as."""

    def __init__(self, tree, build, release):
        self.tree, self.folder, self.source = tree, build, tree / "Compiler.cpp"
        tree.mkdir(parents=True)
        self.git("init", "--initial-branch=main")
        self.commit(release, "Begin")

    def git(self, *arguments):
        argv, env = ["git", "-C", self.tree, *arguments], os.environ | GIT_ENVIRONMENT
        return subprocess.check_output(argv, env=env, text=True).strip()

    def commit(self, release, subject):
        self.source.write_text(release)
        self.git("add", self.source)
        self.git("commit", "--allow-empty", "-m", subject)
        return self.git("rev-parse", "HEAD")

    def build(self):
        write_programs(self.folder / "tools", self.source.read_text())
        (self.folder / "CMakeCache.txt").write_text(
            f"IREE_SOURCE_DIR:STATIC={self.tree}\nCMAKE_HOME_DIRECTORY:INTERNAL={self.tree}\n"
        )
        return self.folder
