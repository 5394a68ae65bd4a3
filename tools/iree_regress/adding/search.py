"""The search for a program, a command and a release that show the reported failure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from iree_regress.adding.matching import Evidence, match
from iree_regress.adding.report.failure import ReportedFailure
from iree_regress.adding.search_order import SearchOrder, nightlies_around
from iree_regress.adding.setups import Setup
from iree_regress.authoring.draft import ReproDraft
from iree_regress.evaluation.evaluate import evaluate
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Outcome, Stage
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice
from iree_regress.toolchain.releases import CHIP_FLAGS, is_nightly
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

# Far from the report only this many set-ups are tried, the likeliest ones.
SETUPS_FAR_AWAY = 4


@dataclass(frozen=True)
class Reproduction:
    setup: Setup
    """Its draft has the BUG line."""
    toolchain: Toolchain
    result: Result
    evidence: Evidence


@dataclass
class BugSearch:
    failure: ReportedFailure
    id: str
    scratch: Path
    session: Session
    tried: dict[str, list[Result]] = field(default_factory=dict)
    """By set-up."""
    unavailable: list[str] = field(default_factory=list)
    dropped_flags: dict[str, None] = field(default_factory=dict)
    doubted: dict[str, list[Result]] = field(default_factory=dict)
    """Failures that may be the reported one, by the reason why they are not taken for it."""

    def find(self, setups: Sequence[Setup], toolchains: SearchOrder) -> Reproduction | None:
        """A failure that the report quotes counts on any release, and before any other."""
        alike = None
        for toolchain in [*toolchains.near, *toolchains.far]:
            is_far = toolchain in toolchains.far
            is_settled = alike or not (self.failure.is_quoted or toolchains.is_named)
            if is_far and toolchains.is_dated and is_settled:
                break
            likeliest = setups[:SETUPS_FAR_AWAY] if is_far and not toolchains.is_named else setups
            for found in self._on(toolchain, likeliest):
                if doubt := self._doubt(found, toolchains):
                    self.doubted.setdefault(doubt, []).append(found.result)
                elif found.evidence is Evidence.QUOTED or not self.failure.is_quoted:
                    return found
                else:
                    alike = alike or found
        return alike

    def _doubt(self, found: Reproduction, toolchains: SearchOrder) -> str:
        """Why a failure that the report does not quote is not taken for its bug."""
        is_any_failure = self.failure.is_unknown and not self.failure.text
        if found.evidence is Evidence.QUOTED and not (is_any_failure and toolchains.is_dated):
            return ""
        if not found.setup.is_reported_target:
            return f"the report does not speak of {found.setup.target}; --target accepts it"
        is_same_kind = found.evidence >= Evidence.SAME_KIND or not self.failure.text
        changes_kind = self.failure.is_an_assertion and found.result.outcome is not Outcome.CRASH
        if changes_kind and not toolchains.is_dated:
            return "the report has no version or date; --version VERSION accepts it there"
        if found.toolchain in toolchains.of_its_time:
            return ""
        if is_same_kind and found.toolchain == toolchains.stand_in:
            return ""
        # Few bugs hang or give wrong values, so with no date any release will do for these.
        is_rare = found.result.outcome in (Outcome.HANG, Outcome.WRONG) or not self.failure.text
        if is_same_kind and is_rare and not toolchains.is_dated:
            return ""
        return "that release is not of the report's time; --version VERSION accepts it there"

    def find_on_nightlies(self, setups: Sequence[Setup], day: date) -> Reproduction | None:
        """Many a bug comes and goes between two releases."""
        try:
            nightlies = nightlies_around(day)
        except Fault as fault:
            cause = " ".join(str(fault).split())[:200]
            self.unavailable.append(f"the nightlies of {day}, which may have it: {cause}")
            return None
        return self.find(setups, SearchOrder([], nightlies, [], True, nightlies))

    def without_needless_flags(self, found: Reproduction) -> Reproduction:
        """Each flag that the failure does not need would only keep releases from taking part."""
        draft = found.setup.draft
        if draft.has_own_target or (draft.is_plain_test and len(draft.flags) == 1):
            return found

        def still_fails(simpler: ReproDraft) -> bool:
            return self.evaluate(simpler, found.setup.target, found.toolchain).reproduced

        if len(draft.flags) > 1 and still_fails(bare := replace(draft, flags=())):
            draft = bare
        for flag in draft.flags:
            fewer = replace(draft, flags=tuple(other for other in draft.flags if other != flag))
            draft = fewer if still_fails(fewer) else draft
        if draft.devices > 1 and still_fails(single := replace(draft, devices=1)):
            # Without its second device, a program that names one fails for ever.
            draft = draft if _names_a_device(draft.program) else single
        return replace(found, setup=replace(found.setup, draft=draft))

    def evaluate(self, draft: ReproDraft, target: Target, toolchain: Toolchain) -> Result:
        return evaluate(draft.write(self.scratch, self.id), target, toolchain, (), self.session)

    def _on(self, toolchain: Toolchain, setups: Sequence[Setup]) -> Iterator[Reproduction]:
        notice(f"trying IREE {toolchain.version}")
        try:
            with toolchain.open():
                pass
        except Fault as fault:
            if not is_nightly(toolchain.version):
                raise Fault(f"{fault}\n--iree installed works without fetching") from None
            self.unavailable.append(str(fault).partition("\n")[0])
            return
        for setup in setups:
            draft = replace(setup.draft, flags=_taken_by(toolchain, setup.draft))
            self.dropped_flags |= dict.fromkeys(
                f for f in setup.draft.flags if f not in draft.flags
            )
            result = self.evaluate(draft, setup.target, toolchain)
            self.tried.setdefault(str(setup), []).append(result)
            if not (found := match(self.failure, result, setup.call if draft.call else None)):
                continue
            if not found.is_pinned:
                doubt = "it has no pass or message for a BUG line to name"
                self.doubted.setdefault(doubt, []).append(result)
                continue
            is_in_the_call = result.failures[0].stage is Stage.RUN_LINE
            draft = replace(draft, bugs=(found.symptom,), call=draft.call if is_in_the_call else ())
            yield Reproduction(replace(setup, draft=draft), toolchain, result, found.evidence)


def _taken_by(toolchain: Toolchain, draft: ReproDraft) -> tuple[str, ...]:
    """A flag or a value that this release lacks cannot be what makes it fail."""
    if draft.is_plain_test:
        return draft.flags
    respelled = {flag for spellings in CHIP_FLAGS.values() for flag in spellings}
    with toolchain.open() as programs:
        return tuple(
            flag
            for flag in draft.flags
            if flag.partition("=")[0] in respelled or not programs.complaint_about(flag)
        )


def _names_a_device(program: Path) -> bool:
    with program.open("rb") as file:
        return any(re.search(rb"#hal\.device\.(promise|affinity)", line) for line in file)
