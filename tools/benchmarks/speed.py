"""Measures the harness against its targets: python tools/benchmarks/speed.py [PART...]

It needs an idle machine, the installed IREE and lit. docs/measurements.md has the method.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from inflated import write_copies, write_huge_program
from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.execution.emulator.launch import ORDERS, environment, read_report
from iree_regress.execution.emulator.library import emulator_library
from iree_regress.running.jobs import Job, plan_jobs, resolve_lanes
from iree_regress.running.runner import cost
from iree_regress.running.suites import Suite
from iree_regress.system import process
from iree_regress.system.parallel import default_workers, in_parallel
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.targets import Target
from metering import WITH_PEAK_MEMORY, median_ratio, seconds_by_round
from rivals import rehearse, run_bare, write_lit_suite

ROOT = Path(__file__).parents[2]
SCRIPTS = Path(sys.executable).parent
REGRESS = SCRIPTS / "iree-regress"
NO_DEVICE = ("--device", "none")
_MATMUL = """
func.func @main(%a: tensor<512x512xf16>, %b: tensor<512x512xf16>, %c: tensor<512x512xf32>)
    -> tensor<512x512xf32> {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%c : tensor<512x512xf32>) -> tensor<512x512xf32>
  %product = linalg.matmul ins(%a, %b : tensor<512x512xf16>, tensor<512x512xf16>)
      outs(%zeros : tensor<512x512xf32>) -> tensor<512x512xf32>
  return %product : tensor<512x512xf32>
}
"""


@dataclass(frozen=True)
class Effort:
    every: int
    rounds: int


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    at_most: float
    detail: str = ""

    @property
    def holds(self) -> bool:
        return self.value <= self.at_most

    def __str__(self) -> str:
        verdict = "ok" if self.holds else "MISSED"
        return f"{self.name:<34}{self.value:8.2f} <= {self.at_most:<6.3g}{verdict:<8}{self.detail}"


def ratio(name: str, ours: float, theirs: float, at_most: float) -> Figure:
    return Figure(name, ours / theirs, at_most, f"{ours:.2f} s against {theirs:.2f} s")


def output_of(*argv: str | Path, cwd: Path = ROOT, status: int = 0) -> str:
    done = subprocess.run(argv, cwd=cwd, capture_output=True, text=True)
    if done.returncode != status:
        raise click.ClickException(f"{argv[0]} went wrong:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout


def seconds(*argv: str | Path, cwd: Path = ROOT) -> float:
    started = time.monotonic()
    output_of(*argv, cwd=cwd)
    return time.monotonic() - started


def native_jobs(every: int) -> list[Job]:
    """Those whose work a bare command can repeat, which a frontend's export is not."""
    suite = Suite()
    jobs, _ = plan_jobs(resolve_lanes(suite, suite.lanes))
    native = [job for job in jobs if not job.repro.named("INPUT") + job.repro.named("PACKAGES")]
    paths = list(dict.fromkeys(job.path for job in native))[::every]
    return sorted((job for job in native if job.path in paths), key=cost, reverse=True)


def against_rivals(folder: Path, effort: Effort) -> Iterator[Figure]:
    jobs, workers = native_jobs(effort.every), default_workers()
    paths = sorted({job.path for job in jobs})
    with Session(devices=DeviceChoice.parse(["none"], (), ())) as session:
        folders = {job: folder / "jobs" / str(number) for number, job in enumerate(jobs)}
        with in_parallel(lambda job: rehearse(job, session, folders[job]), jobs, workers) as done:
            by_job = dict(done)
        rehearsals = [work for job in jobs if (work := by_job[job])]
        write_lit_suite(rehearsals, folder / "lit")
        lit, bare, run, pytest, emulated = seconds_by_round(
            lambda: output_of(SCRIPTS / "lit", "--ignore-fail", "-olit.json", "lit", cwd=folder),
            lambda: run_bare(rehearsals, workers),
            lambda: output_of(REGRESS, "run", "--no-cache", *NO_DEVICE, *paths),
            lambda: output_of(SCRIPTS / "pytest", "-n", "auto", "--no-cache", *NO_DEVICE, *paths),
            lambda: output_of(REGRESS, "run", "--no-cache", "--device", "emulator", *paths),
            rounds=effort.rounds,
        )
    passed = (folder / "lit.json").read_text().count('"code": "PASS"')
    click.echo(f"{len(paths)} repros, {len(rehearsals)} jobs, of which lit passes {passed}")
    for name, ours, theirs, at_most in (
        ("run / bare programs", run, bare, 1.1),
        ("run / lit", run, lit, 1),
        ("pytest -n auto / run", pytest, run, 1.1),
        ("run on the emulator / run", emulated, run, 1.3),
    ):
        value, detail = median_ratio(ours, theirs)
        yield Figure(name, value, at_most, detail)


def emulated_matmul(folder: Path, effort: Effort) -> Iterator[Figure]:
    (folder / "matmul.mlir").write_text(_MATMUL)
    generator = np.random.default_rng(0)
    for name in "ab":
        np.save(folder / name, generator.standard_normal((512, 512)).astype(np.float16))
    toolchain = select_toolchain("installed")
    target, report = Target.parse("rocm").on(toolchain), folder / "report"
    with toolchain.open() as programs:
        flags = target.compile_flags(programs, 1, ())
        compiled = process.run([programs.compiler, *flags, "matmul.mlir", "-o", "m"], cwd=folder)
        inputs = ("--input=@a.npy", "--input=@b.npy", "--input=512x512xf32=0", "--output=@c.npy")
        ran = process.run(
            [programs.runtime, "--device=hip://0", "--module=m", *inputs],
            cwd=folder,
            env=environment(emulator_library(), target.chip, ORDERS[0], report),
        )
    if not ran.ok or read_report(report).not_run:
        raise click.ClickException(f"the matmul did not run:\n{compiled.output}{ran.output}")
    yield ratio("512^3 matmul: emulation / compile", ran.cpu_seconds, compiled.cpu_seconds, 1)


def whole_corpus(folder: Path, effort: Effort) -> Iterator[Figure]:
    results = folder / "results.json"
    cold = seconds(REGRESS, "run", "--no-cache", "--json", results)
    again = seconds(REGRESS, "run")
    yield Figure("cold run, seconds", cold, 300)
    yield Figure("unchanged rerun, seconds", again, 3)
    yield ratio("unchanged rerun / cold run", again, cold, 0.1)
    yield Figure("--help, seconds", sorted(seconds(REGRESS, "--help") for _ in range(5))[2], 0.3)
    one, ten = folder / "one", folder / "ten"
    write_copies(ROOT, results, 1, one)
    write_copies(ROOT, results, 10, ten)
    for name, argv in {
        "collection": (SCRIPTS / "pytest", "--collect-only", "-q", "repros"),
        "report": (REGRESS, "report", "results.json", "--html", "r.html", "--markdown", "r.md"),
    }.items():
        yield ratio(
            f"{name}, 10x corpus / 1x", seconds(*argv, cwd=ten), seconds(*argv, cwd=one), 10
        )


def huge_program(folder: Path, effort: Effort) -> Iterator[Figure]:
    program = folder / "huge.mlir"
    write_huge_program(program)
    argv = (sys.executable, "-c", WITH_PEAK_MEMORY, "run", program, "--target", "rocm")
    printed = output_of(*argv, status=1)
    if "RUN 1 failed: CHECK: never printed" not in printed:
        raise click.ClickException(f"the huge program did not get as far as its check:\n{printed}")
    kept = Path(printed.partition("files kept in: ")[2].splitlines()[0])
    dumps = sum(path.stat().st_size for path in kept.rglob("*") if path.suffix != ".vmfb")
    peak = int(printed.partition("VmHWM:")[2].split()[0]) * 1024
    yield Figure("1 GB program: harness memory, MB", peak / 1e6, 300)
    yield Figure("1 GB program: dumps, MB", dumps / 1e6, 50)


PARTS: dict[str, Callable[[Path, Effort], Iterator[Figure]]] = {
    "rivals": against_rivals,
    "matmul": emulated_matmul,
    "corpus": whole_corpus,
    "huge": huge_program,
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--every", default=1, metavar="N", help="Only every Nth repro meets the rivals.")
@click.option("--rounds", default=5, metavar="N", help="How often each rival runs.")
def main(parts: tuple[str, ...], every: int, rounds: int) -> None:
    os.chdir(ROOT)
    figures = []
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["TMPDIR"] = folder
            for figure in PARTS[part](Path(folder), Effort(every, rounds)):
                click.echo(figure)
                figures.append(figure)
            del os.environ["TMPDIR"]
    sys.exit(0 if all(figure.holds for figure in figures) else 1)


if __name__ == "__main__":
    main()
