"""iree-regress add"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import click

from iree_regress.adding import messages
from iree_regress.adding.add import Addition, AddOptions
from iree_regress.adding.models import ExportOptions, reexport
from iree_regress.adding.report.guesses import Overrides, read
from iree_regress.adding.search_order import search_order, sweep_range
from iree_regress.adding.sources.gathering import Gatherer
from iree_regress.authoring.install import check_name_is_free
from iree_regress.commands import FINDING, options
from iree_regress.commands.terminal import say
from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.repro.corpus import load_repro
from iree_regress.running.jobs import check_flags
from iree_regress.system.faults import Fault
from iree_regress.system.parallel import default_workers
from iree_regress.system.suggestions import command_line, shown_path
from iree_regress.toolchain.build_commit import settle_commits
from iree_regress.toolchain.targets import Target

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("add")
@click.argument("source")
@click.option("--name", metavar="AREA/NAME", help="Its ID. Default: reported/, then its title.")
@click.option(
    "--into",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="CORPUS",
    help="The corpus to write to. Default: the one around the current folder.",
)
@click.option("--dry-run", is_flag=True, help="Show every guess; compile and write nothing.")
@click.option("--trust", is_flag=True, help="Run a report's Python and a file's RUN lines.")
@click.option("--program", type=_FILE, help="The program, in place of those in the report.")
@click.option(
    "--candidate", type=click.IntRange(1), metavar="N", help="Only the report's Nth program."
)
@click.option("--issue", metavar="URL", help="The report to cite.")
@click.option("--error", metavar="TEXT", help="A piece of the message, or crash, hang, wrong.")
@click.option("--version", metavar="VERSION", help="The release, nightly or commit with the bug.")
@click.option("--tool", type=click.Choice(["iree-compile", "iree-opt"]), help="What fails.")
@options.target
@click.option(
    "--flag", "flags", multiple=True, metavar="FLAG", help="In place of the report's; may repeat."
)
@options.device
@click.option(
    "--devices", "device_count", type=click.IntRange(1, 99), metavar="N", help="Logical devices."
)
@click.option("--entry", metavar="NAME", help="The function to call.")
@click.option("--timeout", type=click.IntRange(1, 99999), metavar="SECONDS", help="For a process.")
@click.option("--reference", type=_FILE, help="A torch reference, in place of a generated one.")
@options.packages
@click.option("--reexport", is_flag=True, help="SOURCE is a repro: export its edited model again.")
@click.option("--compile-only", is_flag=True, help="Give it no reference.")
@click.option("--guard", is_flag=True, help="Keep the program even if it passes everywhere.")
@click.option("--reduce", is_flag=True, help="Shrink the program before it is recorded.")
@click.option("--keep-duplicate", is_flag=True, help="Add it even if the corpus has its bug.")
@click.option(
    "--iree",
    multiple=True,
    metavar="TOOLCHAIN",
    help="Try and sweep only these: a version, A..B or a build; may repeat. Default: all.",
)
@options.commit
@options.workers
@options.no_cache
@options.json_file
def command(source: str, into: Path | None, iree: tuple[str, ...], **given: Any) -> None:
    """Turn an issue, a file or a model into a verified repro.

    SOURCE is an issue's or pull request's URL, owner/repo#N, a saved report, an .mlir, .mlirbc,
    .onnx or PyTorch file, a zip or tar, or - for standard input.

    Exit 0: a repro was written. 1: it does not reproduce, is a duplicate, or something is missing.
    """
    if given["reference"] and given["compile_only"]:
        raise click.UsageError("--reference and --compile-only exclude each other")
    pins = given["pins"]
    if given["reexport"]:
        return _reexport(source, ExportOptions(given["device_count"], pins), given["dry_run"])
    given["targets"] = tuple(map(Target.parse, given["targets"]))
    overrides = Overrides(**{key: given[key] for key in vars(Overrides()) if given[key]})
    devices = DeviceChoice.parse(given["devices"], (), overrides.targets or None)
    swept = sweep_range(iree)
    if not given["dry_run"]:
        settle_commits(swept, given["commit"])
    if overrides.tool != "iree-opt" and not given["dry_run"]:
        check_flags(overrides.flags, swept)
    with tempfile.TemporaryDirectory(prefix="iree-regress-") as folder:
        gatherer = Gatherer(Path(folder), swept[::-1])
        gatherer.add_source(source)
        if given["program"]:
            gatherer.replace_programs(given["program"])
        guesses = read(gatherer.material, overrides)
        if pins and (guesses.programs or not (guesses.python or guesses.scripts)):
            raise click.UsageError("--packages is for a PyTorch model, and SOURCE gives none")
        toolchains = search_order(swept, guesses.reported, guesses.day, bounded=bool(iree))
        for line in messages.guess_lines(guesses, overrides, toolchains.near):
            say(line)
        if given["dry_run"]:
            if guesses.programs or guesses.python or guesses.scripts:
                return
            say("\n".join(messages.no_program(guesses)))
            sys.exit(FINDING)
        choices = AddOptions(
            corpus=into.resolve() if into else _corpus_here(),
            workers=given["workers"] or default_workers(),
            reference=given["reference"],
            compile_only=given["compile_only"],
            json_file=given["json_file"],
            guard=given["guard"],
            reduce=given["reduce"],
            keep_duplicate=given["keep_duplicate"],
            pins=pins,
        )
        check_name_is_free(choices.corpus, guesses.id)
        with Session(use_cache=not given["no_cache"], devices=devices) as session:
            addition = Addition(guesses, overrides, choices, toolchains, Path(folder), session, say)
            sys.exit(0 if addition.run() else FINDING)


def _reexport(source: str, choices: ExportOptions, dry_run: bool) -> None:
    if dry_run:
        raise click.UsageError("--reexport and --dry-run exclude each other")
    repro = load_repro(source)
    for path in (written := reexport(repro, choices)):
        say(f"wrote {shown_path(path)}")
    record = command_line("history", repro.path, options=["--record"])
    say(f"Record it again: {record}" if written else "The export is the same as before.")


def _corpus_here() -> Path:
    """Never the one that came with this package, which the user may not know of."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "repros").is_dir():
            return folder
    raise Fault(f"there is no repros/ folder in or above {here}: name a corpus with --into")
