"""Hold `iree-regress run` against lit on folders of IREE's own tests. See docs/lit.md.

Exits 1 if a verdict differs, or if lit is faster.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import click

from iree_regress.evaluation.filecheck import find_filecheck
from iree_regress.toolchain.selection import select_toolchain

SCRIPTS = Path(sys.executable).parent
# What lit would say. A pass that XFAIL did not expect is `fixed`; a refusal fails in lit.
AS_LIT = {"ok": "PASS", "known": "XFAIL", "fixed": "XPASS", "skipped": "UNSUPPORTED"}


def timed(*argv: str | Path, env: dict[str, str]) -> float:
    started = time.monotonic()
    subprocess.run(argv, env=os.environ | env, capture_output=True)
    return time.monotonic() - started


def by_lit(files: list[Path], iree: str, folder: Path) -> tuple[dict[Path, str], float]:
    """With the native programs, as in a build tree, and LLVM's own `not`."""
    filecheck = Path(find_filecheck().command[0]).resolve()
    (tools := folder / "bin").mkdir()
    with select_toolchain(iree).open() as programs:
        for name in ("FileCheck", "not"):
            (tools / name).symlink_to(filecheck.with_name(name))
        for name, path in programs.paths.items():
            (tools / name).symlink_to(path)
        env = {"PATH": f"{tools}{os.pathsep}{os.defpath}", "TEST_TMPDIR": str(folder / "lit")}
        seconds = timed(SCRIPTS / "lit", "-o", folder / "lit.json", *files, env=env)
    root = next(place for place in files[0].parents if (place / "lit.cfg.py").exists())
    tests = json.loads((folder / "lit.json").read_text())["tests"]
    return {root / test["name"].partition(" :: ")[2]: test["code"] for test in tests}, seconds


def by_us(folders: list[Path], iree: str, folder: Path) -> tuple[dict[Path, str], float]:
    output = folder / "ours.json"
    argv = ["run", "--no-cache", "--iree", iree, "--json", str(output), *map(str, folders)]
    seconds = timed(SCRIPTS / "iree-regress", *argv, env={"TMPDIR": str(folder)})
    document = json.loads(output.read_text())
    for fault in document["faults"]:
        click.echo(f"fault: {fault['message']}")
    return {Path(r["path"]): AS_LIT.get(r["status"], "FAIL") for r in document["results"]}, seconds


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--iree", default="3.11.0", help="The release that the tests are from.")
def main(folders: tuple[Path, ...], iree: str) -> None:
    if not find_filecheck().is_llvm or not shutil.which(SCRIPTS / "lit"):
        raise click.ClickException("this needs lit and LLVM's FileCheck")
    files = sorted(file for f in folders for file in f.resolve().rglob("*.mlir"))
    with tempfile.TemporaryDirectory() as folder:
        theirs, their_seconds = by_lit(files, iree, Path(folder))
        ours, our_seconds = by_us([f.resolve() for f in folders], iree, Path(folder))
    # lit calls a file with no RUN line unresolved; CMake keeps those from it.
    theirs = {file: code.replace("UNRESOLVED", "UNSUPPORTED") for file, code in theirs.items()}
    differences = [file for file in files if ours.get(file) != theirs[file]]
    for file in differences:
        click.echo(f"{file}: {ours.get(file, 'a fault')}, where lit says {theirs[file]}")
    click.echo(f"lit: {dict(Counter(theirs.values()))} in {their_seconds:.1f} s")
    click.echo(f"run: {dict(Counter(ours.values()))} in {our_seconds:.1f} s")
    sys.exit(1 if differences or our_seconds > their_seconds else 0)


if __name__ == "__main__":
    main()
