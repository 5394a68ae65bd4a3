"""iree-regress export"""

import shlex
from pathlib import Path

import click

from iree_regress.commands import options
from iree_regress.commands.output_files import why_not_a_place
from iree_regress.commands.terminal import say
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.exporting.issue import ISSUE, export_issue
from iree_regress.exporting.lit import export_lit
from iree_regress.exporting.subject import subjects
from iree_regress.repro.corpus import load_repro
from iree_regress.reproducer.script import SCRIPT
from iree_regress.running.jobs import check_flags, with_absolute_path
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.targets import Target


@click.command("export")
@click.argument("path", type=click.Path())
@click.option(
    "--as",
    "form",
    required=True,
    type=click.Choice(["issue", "lit"]),
    help="A bug report with a script, or a test for IREE's tree.",
)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR|FILE",
    help="The issue's folder, or the lit test's file.",
)
@options.target
@click.option(
    "--iree",
    multiple=True,
    metavar="TOOLCHAIN",
    help="For an issue, one that has the bug; for a test, the one it is for. Default: installed.",
)
@options.flag
@options.device
def command(
    path: str,
    form: str,
    output: Path,
    targets: tuple[str, ...],
    iree: tuple[str, ...],
    flags: tuple[str, ...],
    devices: tuple[str, ...],
) -> None:
    """Write a repro in a form that needs IREE's programs and nothing of this suite.

    It is exported for one target: the first that shows the bug.
    """
    if len(iree) > 1:
        raise click.UsageError("an export is for one toolchain: give --iree once")
    if output.exists() and output.is_dir() != (form == "issue"):
        wanted = "a folder" if form == "issue" else "a file"
        raise click.BadParameter(f"--as {form} needs {wanted}, not {output}", param_hint="-o")
    if reason := why_not_a_place(output / ISSUE if form == "issue" else output):
        raise click.BadParameter(f"cannot write {output}: {reason}", param_hint="-o")
    repro = load_repro(path)
    toolchain = select_toolchain(iree[0] if iree else "installed")
    flags = tuple(map(with_absolute_path, flags))
    check_flags(flags, [toolchain])
    chosen = list(map(Target.parse, targets))
    with (
        Session(keep_failures=True, devices=DeviceChoice.parse(devices)) as session,
        subjects(repro, chosen, toolchain, flags, session) as candidates,
    ):
        if form == "lit":
            _say_of_test(export_lit(candidates[0], output), candidates[0].result, output)
            return
        result = export_issue(candidates, output).result
        on = " on the emulator" * any(failure.emulated for failure in result.failures[:1])
        say(f"{repro.id} [{result.target}, IREE {result.iree}] {result.outcome}{on}")
        say(f"Wrote {output / ISSUE}. Paste it into IREE's bug form, and attach {output} as a zip.")
        say("This fails for the bug, with the IREE that is on the path:")
        say(f"  bash {shlex.quote(str(output / SCRIPT))}")


def _say_of_test(remarks: list[str], result: Result, output: Path) -> None:
    say(f"Wrote {output}, for {result.target} and IREE {result.iree}.")
    for remark in remarks:
        say(remark)
    say("Add it to the lit suite in its folder's BUILD.bazel and CMakeLists.txt.")
