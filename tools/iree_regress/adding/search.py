"""The search for a program, a command and a release that show the reported failure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from iree_regress.adding.report.failure import ReportedFailure
from iree_regress.adding.search_order import SearchOrder, nightlies_around
from iree_regress.authoring.draft import ReproDraft
from iree_regress.evaluation.evaluate import evaluate
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Outcome
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice
from iree_regress.toolchain.releases import CHIP_FLAGS, is_nightly
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

# Far from the report only this many set-ups are tried, the likeliest ones.
SETUPS_FAR_AWAY = 4


@dataclass(frozen=True)
class Setup:
    origin: str
    draft: ReproDraft
    target: Target

    def __str__(self) -> str:
        where = "with iree-opt" if self.draft.tool == "iree-opt" else f"on {self.target}"
        return " ".join(
            [self.origin, where, *self.draft.flags, *["(called)"] * bool(self.draft.call)]
        )


@dataclass(frozen=True)
class Reproduction:
    setup: Setup
    """Its draft has the BUG line."""
    toolchain: Toolchain
    result: Result
    by_message: bool


@dataclass
class BugSearch:
    failure: ReportedFailure
    id: str
    scratch: Path
    session: Session
    tried: dict[str, list[Result]] = field(default_factory=dict)
    """By set-up."""
    unavailable: list[str] = field(default_factory=list)

    def find(self, setups: Sequence[Setup], toolchains: SearchOrder) -> Reproduction | None:
        """A failure of the reported kind counts, but one with the reported message counts first.

        Far from the report, a failure of the same kind is likelier to be another bug.
        """
        has_message = bool(self.failure.messages)
        alike = None
        for toolchain in toolchains.near:
            for found in self._on(toolchain, setups):
                if found.by_message or not has_message:
                    return found
                alike = alike or found
        if toolchains.is_dated and (alike or not has_message):
            return alike
        for toolchain in toolchains.far:
            for found in self._on(toolchain, setups[:SETUPS_FAR_AWAY]):
                if found.by_message or not has_message:
                    return found
                alike = alike or (None if toolchains.is_dated else found)
        return alike

    def find_on_nightlies(self, setups: Sequence[Setup], day: date) -> Reproduction | None:
        """Many a bug comes and goes between two releases."""
        try:
            nightlies = nightlies_around(day)
        except Fault as fault:
            cause = " ".join(str(fault).split())[:200]
            self.unavailable.append(f"the nightlies of {day}, which may have it: {cause}")
            return None
        return self.find(setups, SearchOrder([], nightlies, [], is_dated=True))

    def without_needless_flags(self, found: Reproduction) -> Reproduction:
        """Each flag that the failure does not need would only keep releases from taking part."""
        draft = found.setup.draft
        if draft.tool == "iree-opt" and len(draft.flags) == 1:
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
            result = self.evaluate(draft, setup.target, toolchain)
            self.tried.setdefault(str(setup), []).append(result)
            exact = self.failure.by_message(result)
            # A module may well refuse made-up inputs.
            is_refusal = bool(draft.call) and result.outcome is Outcome.CHECK
            if symptom := exact or (None if is_refusal else self.failure.by_kind(result)):
                shown = replace(setup, draft=replace(draft, bugs=(symptom,)))
                yield Reproduction(shown, toolchain, result, by_message=bool(exact))


def _taken_by(toolchain: Toolchain, draft: ReproDraft) -> tuple[str, ...]:
    """A flag or a value that this release lacks cannot be what makes it fail."""
    if draft.tool == "iree-opt":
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
