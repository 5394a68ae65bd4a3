"""iree-regress explain"""

import os
import sys
from pathlib import Path
from typing import Any

import click

from iree_regress.adding.search_order import sweep_range
from iree_regress.commands import FINDING, options
from iree_regress.commands.terminal import say
from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.explaining.explain import Explainer
from iree_regress.explaining.finding import Explanation
from iree_regress.explaining.logs import explain_log
from iree_regress.explaining.programs import SUFFIXES, program_of
from iree_regress.explaining.wording import explanation_lines
from iree_regress.recognising.known_bugs import KnownBugs
from iree_regress.recognising.sighting import OtherReleases
from iree_regress.repro.corpus import default_corpus
from iree_regress.running.jobs import check_flags, with_absolute_path
from iree_regress.system.faults import Fault
from iree_regress.system.formats import write_json
from iree_regress.system.parallel import default_workers
from iree_regress.toolchain.selection import select_toolchain, select_toolchains
from iree_regress.toolchain.targets import Target

_ONLY_FOR_A_PROGRAM = {"flags": "--flag", "reference": "--reference", "timeout": "--timeout"}


@click.command("explain")
@click.argument("source")
@options.target
@options.iree
@options.flag
@options.device
@click.option(
    "--releases",
    multiple=True,
    metavar="TOOLCHAIN",
    help="Those to compare with: a version, A..B, or none; may repeat. Default: all.",
)
@click.option(
    "--corpus",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="CORPUS",
    help="The known bugs. Default: the corpus around the current folder, or the one installed.",
)
@click.option(
    "--reference",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A torch reference for an MLIR or ONNX file, in place of a generated one.",
)
@click.option("--timeout", type=click.IntRange(1, 99999), metavar="SECONDS", help="For a process.")
@options.packages
@options.workers
@options.no_cache
@options.json_file
def command(source: str, corpus: Path | None, json_file: Path | None, **given: Any) -> None:
    """Tell where a program goes wrong, whether the bug is known, and what gets around it.

    SOURCE is a PyTorch model (.py), an .onnx, .mlir or .mlirbc file, or a repro's ID. Any other
    file, or - for standard input, is read as a log, and nothing in it is run.

    Exit 0: no failure was found. 1: there is one.
    """
    suffix = Path(source).suffix
    if given["pins"] and suffix != ".py":
        raise click.UsageError("--packages is for a PyTorch model, and SOURCE is none")
    if given["reference"] and suffix == ".py":
        raise click.UsageError("a PyTorch model is its own reference, so leave --reference out")
    if os.path.isdir(source) or (suffix in SUFFIXES[:2] and not os.path.exists(source)):
        raise Fault(f"{source}: there is no such file")
    corpus = corpus or default_corpus()
    if not (corpus / "repros").is_dir():
        raise Fault(f"--corpus {corpus}: it has no repros/ folder")
    is_log = source == "-" or (suffix not in SUFFIXES and os.path.exists(source))
    explanation = (_of_log if is_log else _of_program)(source, KnownBugs.of(corpus), given)
    if json_file:
        write_json(json_file, explanation.to_json())
    for line in explanation_lines(explanation):
        say(line)
    sys.exit(FINDING if explanation.findings else 0)


def _of_log(source: str, known: KnownBugs, given: dict[str, Any]) -> Explanation:
    if unused := [flag for key, flag in _ONLY_FOR_A_PROGRAM.items() if given[key]]:
        raise click.UsageError(f"{unused[0]} is for a program, and SOURCE is read as a log")
    if len(given["targets"]) > 1 or len(given["iree"]) > 1:
        raise click.UsageError("a log comes from one --target and one --iree")
    target = "".join(str(Target.parse(name)) for name in given["targets"])
    version = select_toolchain(given["iree"][0]).version if given["iree"] else None
    with click.open_file(source, "rb") as stream:
        name = "standard input" if source == "-" else source
        return explain_log(name, stream, known, target, version)


def _of_program(source: str, known: KnownBugs, given: dict[str, Any]) -> Explanation:
    toolchains = select_toolchains(given["iree"] or ["installed"])
    releases = OtherReleases(
        [] if given["releases"] == ("none",) else sweep_range(given["releases"])
    )
    flags = tuple(map(with_absolute_path, given["flags"]))
    check_flags(flags, toolchains)
    targets = list(map(Target.parse, given["targets"]))
    devices = DeviceChoice.parse(given["devices"], (), targets or None)
    with (
        program_of(source, given["reference"], given["pins"], given["timeout"]) as program,
        Session(use_cache=not given["no_cache"], devices=devices) as session,
    ):
        explainer = Explainer(known, releases, session, given["workers"] or default_workers())
        return explainer.explain(source, program, given["targets"], toolchains, flags)
