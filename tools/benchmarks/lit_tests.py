"""Compare `iree-regress run` with lit on folders of IREE's own tests. See docs/lit.md.

Exits 1 if a verdict differs, or if lit is faster.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import click

from iree_regress.evaluation.filecheck import find_filecheck
from iree_regress.toolchain.selection import select_toolchain
from metering import median_ratio, seconds_by_round

SCRIPTS = Path(sys.executable).parent
# What lit would say. A pass that XFAIL did not expect is `fixed`; a refusal fails in lit.
AS_LIT = {"ok": "PASS", "known": "XFAIL", "fixed": "XPASS", "skipped": "UNSUPPORTED"}


def run_quietly(*argv: str | Path, env: dict[str, str]) -> None:
    subprocess.run(argv, env=os.environ | env, capture_output=True)


def lit_environment(iree: str, folder: Path) -> dict[str, str]:
    """With the native programs, as in a build tree, and LLVM's own `not`."""
    filecheck = Path(find_filecheck().command[0]).resolve()
    (tools := folder / "bin").mkdir()
    with select_toolchain(iree).open() as programs:
        for name in ("FileCheck", "not"):
            (tools / name).symlink_to(filecheck.with_name(name))
        for name, path in programs.paths.items():
            (tools / name).symlink_to(path)
    return {
        "PATH": f"{tools}{os.pathsep}{os.defpath}",
        "TEST_TMPDIR": str(folder / "lit"),
        "FILECHECK_OPTS": "--enable-var-scope",  # As IREE's CMake sets it.
    }


def verdicts_of_lit(output: Path, a_test: Path) -> dict[Path, str]:
    """lit calls a file with no RUN line unresolved; CMake keeps those from it."""
    root = next(place for place in a_test.parents if (place / "lit.cfg.py").exists())
    return {
        root / test["name"].partition(" :: ")[2]: test["code"].replace("UNRESOLVED", "UNSUPPORTED")
        for test in json.loads(output.read_text())["tests"]
    }


def our_verdicts(output: Path) -> dict[Path, str]:
    document = json.loads(output.read_text())
    for fault in document["faults"]:
        click.echo(f"fault: {fault['message']}")
    return {Path(r["path"]): AS_LIT.get(r["status"], "FAIL") for r in document["results"]}


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--iree", default="3.11.0", help="The release that the tests are from.")
@click.option("--rounds", default=5, type=click.IntRange(1), help="Their median ratio counts.")
def main(folders: tuple[Path, ...], iree: str, rounds: int) -> None:
    if not find_filecheck().is_llvm or not shutil.which(SCRIPTS / "lit"):
        raise click.ClickException("this needs lit and LLVM's FileCheck")
    files = sorted(file for f in folders for file in f.resolve().rglob("*.mlir"))
    with tempfile.TemporaryDirectory() as scratch:
        by_lit, by_us = Path(scratch, "lit.json"), Path(scratch, "ours.json")
        env = lit_environment(iree, Path(scratch))
        run = ["run", "--no-cache", "--iree", iree, "--json", str(by_us)]
        run += [str(folder.resolve()) for folder in folders]
        their_seconds, our_seconds = seconds_by_round(
            lambda: run_quietly(SCRIPTS / "lit", "-o", by_lit, *files, env=env),
            lambda: run_quietly(SCRIPTS / "iree-regress", *run, env={"TMPDIR": scratch}),
            rounds=rounds,
        )
        theirs, ours = verdicts_of_lit(by_lit, files[0]), our_verdicts(by_us)
    differences = [file for file in files if ours.get(file) != theirs[file]]
    for file in differences:
        click.echo(f"{file}: {ours.get(file, 'a fault')}, where lit says {theirs[file]}")
    ratio, detail = median_ratio(our_seconds, their_seconds)
    click.echo(f"lit: {dict(Counter(theirs.values()))}\nrun: {dict(Counter(ours.values()))}")
    click.echo(f"run / lit: {ratio:.2f} ({detail})")
    sys.exit(1 if differences or ratio > 1 else 0)


if __name__ == "__main__":
    main()
