"""What a repro's record has to show."""

import shlex
from collections.abc import Iterator

from iree_regress.records.ranges import version_ranges
from iree_regress.records.record import Record
from iree_regress.repro.digests import repro_digest
from iree_regress.repro.repro import Repro
from iree_regress.system.suggestions import shown_path


def record_problems(repro: Repro, record: Record) -> Iterator[str]:
    command = ["iree-regress", "history", shown_path(repro.path), "--record"]
    if not record.entries:
        yield f"it has no record, so nothing shows that it can fail: {shlex.join(command)}"
        return
    if record.digest != repro_digest(repro):
        yield f"it was edited after it was recorded: {shlex.join(command)}"
        return
    for (target, flags), entries in record.variants().items():
        variant = ["--target", target] * (not repro.plain) + [f"--flag={flag}" for flag in flags]
        if outdated := [entry.version for entry in entries if entry.outdated]:
            releases = version_ranges(outdated)
            again = [word for span in releases.split(", ") for word in ("--iree", span)]
            yield (
                f"its {target} record is from an earlier text on {releases}: "
                f"{shlex.join([*command, *variant, *again])}"
            )
    matched = {number for entry in record.entries for number in entry.fingerprint.bugs}
    for number, line in enumerate(repro.named("BUG"), 1):
        if number not in matched:
            yield f"the BUG on line {line.line} matches on no recorded release: {line.value}"
