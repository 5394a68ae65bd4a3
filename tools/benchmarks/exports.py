"""Run exported issues and lit tests where this package is not, on a bad and a good release.

A case is a repro and a target whose record has the bug on one release and a pass on a later one:
the last such bad release, and the first good one after it. Cases are taken in the order of the
SHA-256 of their IDs, so that nobody picks them:

\b
- ten issues: four wrong results, one wrong argument, and one each of the other outcomes;
- twenty lit tests: the first repros with RUN lines that `export` does not refuse.

An issue is exported on the bad release, and a lit test on the good one. Exits 1 on a miss.
"""

import hashlib
import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click

from iree_regress.evaluation.filecheck import find_filecheck
from iree_regress.failures.failure import Outcome
from iree_regress.failures.output import is_unknown_to_release
from iree_regress.records.record import Entry, load_record
from iree_regress.repro.corpus import load_repro
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.selection import select_toolchain

ROOT = Path(__file__).parents[2]
SYSTEM_TOOLS = (
    "awk bash cat cp cut dirname find grep head mkdir od rm sed sh sort tail timeout tr xargs"
)
ISSUES = {"wrong": 4, "argument": 1, "crash": 1, "hang": 1, "error": 1, "run-error": 1, "check": 1}
LIT_TESTS = 20
# With these a test fails on an older release, but not for its bug.
NOT_UNDERSTOOD = ("custom op '", "unregistered dialect", "not recognized", "error: expected ")


@dataclass(frozen=True)
class Case:
    repro: Repro
    bad: Entry
    good: Entry

    @property
    def kind(self) -> str:
        in_argument = any(s.startswith("argument") for s in self.bad.fingerprint.failing)
        return "argument" if in_argument else str(self.bad.outcome)

    def __str__(self) -> str:
        releases = f"{self.bad.version} -> {self.good.version}"
        return f"{self.repro.id} [{self.bad.target}] {self.kind}, {releases}"


def case_of(repro: Repro, targets: tuple[str, ...] = ("cpu", "rocm")) -> Case | None:
    for target in targets:
        entries = load_record(repro).variant(target)
        for bad in (entry for entry in reversed(entries) if entry.reproduced):
            later = (e for e in entries if e.version > bad.version and e.outcome is Outcome.PASS)
            if (good := next(later, None)) and not bad.emulated:
                return Case(repro, bad, good)
    return None


def cases() -> list[Case]:
    files = [path for path in (ROOT / "repros").rglob("*.mlir") if "Inputs" not in path.parts]
    found = filter(None, (case_of(load_repro(path)) for path in files))
    return sorted(found, key=lambda case: hashlib.sha256(case.repro.id.encode()).digest())


def bare_environment(iree: str, folder: Path) -> dict[str, str]:
    """IREE's native programs, LLVM's FileCheck and `not`, and a few shell tools. No Python."""
    tools = Path(tempfile.mkdtemp(prefix="bin-", dir=folder))
    paths = {name: Path(shutil.which(name) or name) for name in SYSTEM_TOOLS.split()}
    if (filecheck := find_filecheck()).is_llvm:
        llvm = Path(filecheck.command[0]).resolve().parent
        paths |= {name: llvm / name for name in ("FileCheck", "not")}
    with select_toolchain(iree).open() as programs:
        for name, path in (paths | programs.paths).items():
            (tools / name).symlink_to(path)
    return {"PATH": str(tools), "TEST_TMPDIR": str(tools / "lit")}


def run(*argv: str | Path, env: dict[str, str] | None = None) -> tuple[int, str]:
    done = subprocess.run(argv, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.returncode, done.stdout.decode(errors="replace")


def run_script(folder: Path, iree: str) -> tuple[int, str]:
    return run("bash", folder / "repro.sh", env=bare_environment(iree, folder.parent))


def run_lit(test: Path, iree: str, seconds: int = 120) -> tuple[int, str]:
    """By a Python that can import lit and nothing else. `test` has a lit.cfg.py beside it."""
    env = bare_environment(iree, test.parent) | {"FILECHECK_OPTS": "--enable-var-scope"}
    spec = importlib.util.find_spec("lit")
    assert spec
    assert spec.origin
    Path(env["PATH"], "python").mkdir()
    Path(env["PATH"], "python", "lit").symlink_to(Path(spec.origin).parent)
    env |= {"PYTHONPATH": f"{env['PATH']}/python"}
    lit = [sys.executable, "-S", "-B", "-c", "from lit.main import main; main()"]
    return run("timeout", str(seconds), *lit, "-v", test, env=env)


def export(case: Case, form: str, entry: Entry, output: Path) -> tuple[int, str]:
    options = ["--as", form, "--iree", entry.version.name, "--target", entry.target]
    command = [sys.executable, "-m", "iree_regress", "export"]
    return run(*command, case.repro.path, *options, "-o", output)


def miss_of_issue(case: Case, folder: Path) -> str:
    status, said = export(case, "issue", case.bad, folder)
    if status:
        return f"refused: {said}"
    for entry, due in ((case.bad, 1), (case.good, 0)):
        status, said = run_script(folder, entry.version.name)
        if status != due:
            return f"exit {status} on {entry.version}: {said}"
    return ""


def miss_of_test(case: Case, test: Path) -> str:
    status, said = export(case, "lit", case.good, test)
    if status:
        return f"refused: {said}"
    status, said = run_lit(test, case.good.version.name)
    if status:
        return f"it fails on {case.good.version}: {said}"
    hangs = case.bad.outcome is Outcome.HANG
    status, said = run_lit(test, case.bad.version.name, *[20] * hangs)
    if not (hangs and status == 124) and (status != 1 or "FAIL: IREE" not in said):
        return f"exit {status} on {case.bad.version}: {said}"
    misread = any(text in said and text not in case.bad.diagnosis for text in NOT_UNDERSTOOD)
    if misread or is_unknown_to_release(said):
        return f"it fails on {case.bad.version} for another reason: {said}"
    return ""


def _issues(everything: bool) -> Iterator[Case]:
    wanted = dict(ISSUES)
    for case in cases():
        if everything or wanted.get(case.kind):
            wanted[case.kind] -= 1
            yield case


def _show(form: str, case: Case, miss: str) -> None:
    lines = [line[:240] for line in miss.splitlines() if line.strip()]
    if len(lines) > 6:
        lines[1:] = [line for line in lines if "error" in line or "FAILED" in line][:5]
    click.echo(f"{form} {case}: " + ("\n    ".join(lines) or "ok"))


@click.command(help=__doc__)
@click.argument("config", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--all", "everything", is_flag=True, help="Every case, and not the sample.")
@click.option("--only", type=click.Choice(["issue", "lit"]))
def main(config: Path, everything: bool, only: str | None) -> None:
    if not find_filecheck().is_llvm or not importlib.util.find_spec("lit"):
        raise click.ClickException("this needs lit and LLVM's FileCheck")
    misses: dict[str, list[str]] = {"issue": [], "lit": []}
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copyfile(config, Path(scratch, "lit.cfg.py"))
        for case in _issues(everything) if only != "lit" else ():
            misses["issue"].append(miss_of_issue(case, Path(scratch, case.repro.path.stem)))
            _show("issue", case, misses["issue"][-1])
        for case in cases() if only != "issue" else ():
            if everything or (case.repro.named("RUN") and len(misses["lit"]) < LIT_TESTS):
                miss = miss_of_test(case, Path(scratch, case.repro.path.name))
                misses["lit"] += [] if miss.startswith("refused") else [miss]
                _show("lit", case, miss)
    for form, each in misses.items():
        click.echo(f"{form}: {each.count('')} of {len(each)} fail on the bad and pass on the good")
    sys.exit(any(miss for each in misses.values() for miss in each))


if __name__ == "__main__":
    main()
