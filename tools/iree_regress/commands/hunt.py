"""iree-regress hunt"""

import re
import sys
from pathlib import Path
from typing import Any

import click

from iree_regress.commands import FAULT, FINDING, INTERRUPTED, options
from iree_regress.commands.output_files import why_not_a_place
from iree_regress.commands.terminal import paint, say
from iree_regress.hunting.hunt import SOURCES, Hunt, HuntOptions
from iree_regress.hunting.journal import Finding, Progress
from iree_regress.recognising.known_bugs import KnownBugs
from iree_regress.records.results_file import FORMAT, Shard
from iree_regress.reference.installed_torch import torch_version
from iree_regress.repro.corpus import default_corpus
from iree_regress.running.jobs import check_flags, matches_keyword, with_absolute_path
from iree_regress.system.faults import Fault
from iree_regress.system.formats import write_json
from iree_regress.system.parallel import default_workers
from iree_regress.system.progress import notice
from iree_regress.system.suggestions import command_line
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.targets import DEFAULT_TARGETS, Target


def _cases(text: str) -> range:
    if found := re.fullmatch(r"([0-9]{1,12})(?:\.\.([0-9]{1,12}))?", text):
        first, last = found.groups()
        if numbers := range(int(first), int(last) + 1) if last else range(int(first)):
            return numbers
    raise ValueError(f"'{text}' is neither a count, such as 500, nor a range, such as 17..20")


@click.command("hunt")
@click.option(
    "--source",
    "sources",
    multiple=True,
    type=click.Choice(list(SOURCES)),
    help="Samples of torch's ops, or small random graphs; may repeat. Default: both.",
)
@click.option(
    "-k",
    "keyword",
    default="",
    metavar="WORDS",
    help="Only the ops, and the graphs around steps, whose names match, as in pytest.",
)
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    default=10,
    help="Start no batch after this long. Default: 10.",
)
@click.option(
    "--cases",
    type=_cases,
    metavar="N|A..B",
    help="Only the first N cases of each source, or those numbered A to B.",
)
@click.option("--seed", type=int, default=0, help="Another seed gives other cases. Default: 0.")
@click.option("--shard", type=Shard.parse, metavar="K/N", help="Only the Kth of N equal parts.")
@click.option(
    "--into",
    "folder",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    default="findings",
    metavar="DIR",
    help="Where the repros go, and what a hunt needs to resume. Default: findings.",
)
@options.target
@click.option("--iree", multiple=True, metavar="TOOLCHAIN", help="Default: installed.")
@options.flag
@options.workers
@click.option("--no-cache", is_flag=True, expose_value=False, help="Always so: nothing is cached.")
@options.json_file
def command(json_file: Path | None, **given: Any) -> None:
    """Find new bugs, by comparing generated programs with torch.

    Each bug becomes one repro in --into. The same command again goes on where this one stopped.
    """
    hunt = Hunt(_options(**given), KnownBugs.of(default_corpus()), _announce)
    interrupted = False
    try:
        hunt.run()
    except KeyboardInterrupt:
        interrupted = True
    finally:
        for fault in hunt.faults:
            say(f"error: {fault}", err=True)
    progress, findings = hunt.standing()
    if json_file:
        write_json(json_file, _document(hunt, progress, findings))
    _show(hunt, progress, findings)
    found = FINDING if any(not finding.emulator_only for finding in findings) else 0
    sys.exit(INTERRUPTED if interrupted else FAULT if hunt.faults else found)


def _options(
    sources: tuple[str, ...],
    keyword: str,
    minutes: float,
    cases: range | None,
    seed: int,
    shard: Shard | None,
    folder: Path,
    targets: tuple[str, ...],
    iree: tuple[str, ...],
    flags: tuple[str, ...],
    workers: int | None,
) -> HuntOptions:
    if len(iree) > 1:
        raise click.UsageError("a hunt is on one toolchain: give --iree once")
    if reason := why_not_a_place(folder / "finding"):
        raise click.UsageError(f"--into {folder}: {reason}")
    if not torch_version():
        raise Fault("a hunt needs torch: install it with `pip install torch expecttest`")
    matches_keyword(keyword, "")  # Raises if it is malformed.
    toolchain = select_toolchain(iree[0] if iree else "installed")
    flags = tuple(map(with_absolute_path, flags))
    check_flags(flags, [toolchain])
    return HuntOptions(
        folder,
        toolchain,
        tuple(dict.fromkeys(map(Target.parse, targets or DEFAULT_TARGETS))),
        flags,
        tuple(dict.fromkeys(sources or SOURCES)),
        keyword,
        seed,
        shard or Shard(1, 1),
        cases or range(sys.maxsize),
        minutes,
        workers or default_workers(),
    )


def _announce(finding: Finding) -> None:
    notice(f"{'known' if finding.known else 'found'}: {finding.file}")


def _document(hunt: Hunt, progress: Progress, findings: list[Finding]) -> dict[str, Any]:
    def entry(finding: Finding) -> dict[str, Any]:
        return {
            "path": str(hunt.options.folder / finding.file),
            "target": finding.target,
            "outcome": finding.outcome,
            "count": progress.counts.get(finding.file, 1),
            "known": finding.known,
            "new": hunt.is_new(finding),
            "diagnosis": finding.diagnosis,
            "case": finding.case,
        }

    return {
        "format": FORMAT,
        "iree": hunt.options.toolchain.version.name,
        "seed": hunt.options.seed,
        "tried": sum(progress.tried.values()),
        "discarded": progress.discarded,
        "findings": [entry(each) for each in findings if not each.emulator_only],
        "emulator_only": [entry(each) for each in findings if each.emulator_only],
        "faults": hunt.faults,
    }


def _show(hunt: Hunt, progress: Progress, findings: list[Finding]) -> None:
    folder, new = hunt.options.folder, list(filter(hunt.is_new, findings))
    sure = [finding for finding in new if not finding.emulator_only]
    unsure = [finding for finding in new if finding.emulator_only]
    for group in (sure, unsure):
        if group is unsure and unsure:
            say("\nOnly on the MI300 emulator, so the cause may be the emulator's:")
        for finding in group:
            outcome = paint(f"{finding.outcome:<9}", "red")
            count = progress.counts.get(finding.file, 1)
            say(f"{outcome} {folder / finding.file} [{finding.target}] cases: {count}")
            say(f"          {finding.diagnosis[:200]}")
    reasons = sorted(progress.discarded.items(), key=lambda pair: -pair[1])
    say(f"\nTried {sum(progress.tried.values()):,} cases on IREE {hunt.options.toolchain.version}.")
    say(f"Discarded: {', '.join(f'{reason} {count:,}' for reason, count in reasons) or 'none'}.")
    known = sum(bool(finding.known) for finding in findings)
    earlier = len(findings) - len(new) - known
    say(f"Findings: {len(sure)} new, {known} in the corpus, {earlier} from earlier hunts.")
    if sure:
        chosen = ["--iree", hunt.options.toolchain.spec]
        line = command_line("run", folder / sure[0].file, targets=[sure[0].target], options=chosen)
        say(f"To see the first fail:\n  {line}")
