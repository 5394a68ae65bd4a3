"""iree-regress reduce"""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from iree_regress.commands import INTERRUPTED, options
from iree_regress.commands.terminal import say
from iree_regress.records.results_file import FORMAT
from iree_regress.reducing.output import ON_THE_EMULATOR
from iree_regress.reducing.reduce import reduce_repro
from iree_regress.repro.corpus import load_repro
from iree_regress.running.jobs import check_flags, with_absolute_path
from iree_regress.system.formats import write_json
from iree_regress.system.suggestions import command_line
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.targets import NO_TARGET, Target

_MOST_PLACES = 20
_STOPPED = {"": "", "budget": " (the budget ran out)", "interrupted": " (interrupted)"}


@click.command("reduce")
@click.argument("path", type=click.Path())
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="FILE",
    help="The reduced repro, NAME.mlir. It always holds the best result so far.",
)
@options.target
@click.option(
    "--iree", multiple=True, metavar="TOOLCHAIN", help="The one with the bug. Default: installed."
)
@click.option(
    "--against",
    metavar="TOOLCHAIN",
    help="One on which every candidate must pass. It can give a wrong result's expected values.",
)
@options.flag
@options.device
@click.option(
    "--budget",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Stop the search after this long.",
)
@options.packages
@options.workers
@click.option("--no-cache", is_flag=True, expose_value=False, help="Always so: nothing is cached.")
@options.json_file
def command(
    path: str,
    output: Path,
    targets: tuple[str, ...],
    iree: tuple[str, ...],
    against: str | None,
    flags: tuple[str, ...],
    devices: tuple[str, ...],
    budget: float | None,
    pins: tuple[str, ...],
    workers: int | None,
    json_file: Path | None,
) -> None:
    """Find the smallest program that fails in the same way.

    PATH is a repro, any MLIR file that fails, or a PyTorch model; it is never changed. The same
    way is its BUG line, else the first run's failure, on the first target that shows it.
    """
    if len(iree) > 1:
        raise click.UsageError("a reduction is on one toolchain: give --iree once")
    if path.endswith(".py") and not Path(path).with_suffix(".mlir").exists():
        from iree_regress.adding.models import repro_of_model

        repro = click.get_current_context().with_resource(repro_of_model(Path(path), pins))
    elif pins:
        raise click.UsageError("--packages is for a PyTorch model, and PATH is none")
    else:
        repro = load_repro(path)
    toolchain = select_toolchain(iree[0] if iree else "installed")
    flags = tuple(map(with_absolute_path, flags))
    check_flags(flags, [toolchain])
    done = reduce_repro(
        repro,
        output,
        toolchain,
        targets=list(map(Target.parse, targets)),
        flags=flags,
        against=select_toolchain(against) if against else None,
        devices=devices,
        workers=workers,
        budget=budget,
    )
    if json_file:
        names = {"files": list(map(str, done.files)), "symptom": str(done.symptom)}
        about = {"format": FORMAT, "repro": repro.id, "iree": toolchain.version.name}
        write_json(json_file, about | asdict(done) | names)
    say(
        f"{done.ops_before:,} ops -> {done.ops_after:,}, after {done.candidates} candidates "
        f"in {done.seconds:.0f} s{_STOPPED[done.stopped]}"
    )
    for place in done.places if len(done.places) <= _MOST_PLACES else ():
        say(f"  {place}")
    if done.emulated:
        say(f"The bug was followed {ON_THE_EMULATOR}.")
    say(f"Wrote {', '.join(map(str, done.files))}. To see it fail:")
    chosen = ["--iree", toolchain.spec, *(w for uri in devices for w in ("--device", uri))]
    used = [] if done.target == str(NO_TARGET) else [done.target]
    say(f"  {command_line('run', output, targets=used, options=chosen)}")
    sys.exit(INTERRUPTED if done.stopped == "interrupted" else 0)
