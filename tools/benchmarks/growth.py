"""Measures how the commands grow with a corpus: python tools/benchmarks/growth.py [--size N]

Each command is run on a generated corpus of the usual size and on one ten times as large. Its CPU
time and peak memory may grow at most as the corpus does. The exit is 1 if one grows faster.
"""

import base64
import os
import random
import re
import sys
import tempfile
from pathlib import Path

import click

from iree_regress.system import process
from metering import WITH_PEAK_MEMORY, print_heading, print_row

FACTOR = 10
ROUNDS = 3
_NUMERIC_EVERY = 20  # The rest are plain lit tests, which cost next to nothing to record.
_IMAGE_BYTES_PER_REPRO = 1000
_SWEEP = ("history", "repros", "--iree", "installed", "--target", "cpu")
COMMANDS = {
    "run, cached": ("run", "--target", "cpu", "--json", "results.json"),
    "history --record, cached": (*_SWEEP, "--record"),
    "list": ("list",),
    "lint": ("lint",),
    "report": ("report", "results.json", "--html", "report.html"),
    "add --dry-run": ("add", "issue.md", "--dry-run"),
}
_REFERENCE = """import torch

def inputs():
    return (torch.arange({size}.0),)

def reference(x):
    return x.clone()
"""


def identity(size: int) -> str:
    tensor = f"tensor<{size}xf32>"
    return f"func.func @main(%x: {tensor}) -> {tensor} {{\n  return %x : {tensor}\n}}\n"


def write_corpus(root: Path, size: int) -> None:
    """All in one folder, each with an Inputs/NAME/ of its own, and a report with a screenshot."""
    folder = root / "repros" / "area"
    for number in range(size):
        name = f"repro{number}"
        (folder / "Inputs" / name).mkdir(parents=True)
        (folder / "Inputs" / name / "word").write_text(name)
        run = f"// RUN: grep -q {name} %S/Inputs/{name}/word\n"
        (folder / f"{name}.mlir").write_text(run + identity(number + 2))
        if number % _NUMERIC_EVERY == 0:
            (folder / f"{name}.py").write_text(_REFERENCE.format(size=number + 2))
    image = base64.b64encode(random.Random(0).randbytes(size * _IMAGE_BYTES_PER_REPRO)).decode()
    (root / "issue.md").write_text(
        f"# The compiler crashes\n\n![](data:image/png;base64,{image})\n\n"
        f"```mlir\n{identity(1)}```\n\n"
        "```\niree-compile --iree-hal-target-backends=llvm-cpu a.mlir\nSegmentation fault\n```\n"
    )


def cost(root: Path, arguments: tuple[str, ...]) -> tuple[float, float]:
    """CPU seconds, and peak megabytes."""
    finished = process.run([sys.executable, "-c", WITH_PEAK_MEMORY, *arguments], cwd=root)
    peak = re.search(r"VmHWM:\s*(\d+)", finished.output)
    if not (finished.ok and peak):
        raise click.ClickException(f"{' '.join(arguments)} failed:\n{finished.output[:2000]}")
    return finished.cpu_seconds, int(peak[1]) / 1e3


def costs(root: Path, size: int) -> dict[str, tuple[float, float]]:
    """The least of a few rounds; the first round fills the caches."""
    write_corpus(root, size)
    cost(root, (*_SWEEP, "--record"))
    return {
        name: min(cost(root, arguments) for _ in range(ROUNDS))
        for name, arguments in COMMANDS.items()
    }


@click.command()
@click.option("--size", default=200, help="The usual number of repros.")
def main(size: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ["IREE_REGRESS_CACHE"] = f"{name}/cache"
        usual, large = (costs(Path(name, str(n)), n) for n in (size, size * FACTOR))
    print_heading("Command", f"CPU s, {size} / {size * FACTOR} repros", "Ratio", "Peak MB", "Ratio")
    ratios = []
    for command in COMMANDS:
        cells = []
        for small, big in zip(usual[command], large[command], strict=True):
            ratios.append(big / small)
            cells += [f"{small:.3g} / {big:.3g}", f"{big / small:.1f}"]
        print_row(command, *cells)
    sys.exit(max(ratios) > FACTOR)


if __name__ == "__main__":
    main()
