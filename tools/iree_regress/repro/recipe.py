"""The directives of a repro that apply to one target and version."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.repro.conditions import MACHINE_FEATURES, Context, truths
from iree_regress.repro.directives import Directive, Limit, comma_list, exclusion, families
from iree_regress.repro.patterns import Symptom, bugs_shown
from iree_regress.repro.repro import Repro
from iree_regress.repro.respellings import Respelling
from iree_regress.system.faults import Fault

DEFAULT_TIMEOUT = 60.0


@dataclass(frozen=True)
class Recipe:
    families: tuple[str, ...]
    """Empty for all."""
    bugs: dict[int, Symptom]
    """By their number among all the file's BUG lines."""
    fixes: tuple[str, ...]
    expectations: tuple[Symptom, ...]
    flags: tuple[str, ...]
    run_flags: tuple[str, ...]
    devices: int
    input: str | None
    respellings: tuple[Respelling, ...]
    packages: tuple[str, ...]
    reference: Path | None
    runs: dict[int, str]
    """By their number among all the file's RUN lines."""
    limits: tuple[Limit, ...]
    entry: str | None
    timeout: float
    xfail: bool
    excluded: str
    """The REQUIRES or UNSUPPORTED line that rules it out, if one does."""

    def expects(self, failure: Failure) -> bool:
        return any(symptom.matches(failure) for symptom in self.expectations)

    def unexpected(self, found: Sequence[Failure], *, ran: bool) -> list[Failure]:
        """Those that no EXPECT line asks for; with none, the first EXPECT line that is not met.

        Without a run, nothing is known of the failures that are expected at run time.
        """
        unmet = [
            Failure(Outcome.CHECK, Stage.EXPECT, (f"EXPECT: this should have failed with {each}",))
            for each in self.expectations
            if not any(map(each.matches, found)) and (ran or not each.outcome.needs_device)
        ]
        return [failure for failure in found if not self.expects(failure)] or unmet[:1]

    def describes(self, failure: Failure) -> bool:
        """Whether a BUG line does."""
        return bool(bugs_shown(self.bugs, failure))

    @property
    def concerns_run_time(self) -> bool:
        symptoms = (*self.bugs.values(), *self.expectations)
        return any(s.outcome.needs_device for s in symptoms) or self.has_limit("instructions")

    def has_limit(self, metric: str) -> bool:
        return any(limit.metric == metric for limit in self.limits)

    @property
    def excluded_by_machine(self) -> bool:
        return any(feature in self.excluded for feature in MACHINE_FEATURES)


def recipe_for(repro: Repro, context: Context) -> Recipe:
    def numbered(name: str) -> dict[int, Directive]:
        return {
            number: directive
            for number, directive in enumerate(repro.named(name), 1)
            if directive.applies(context)
        }

    def values(name: str) -> list[str]:
        return [directive.value for directive in numbered(name).values()]

    def single(name: str) -> str | None:
        """A line with conditions overrides one without."""
        lines = list(numbered(name).values())
        lines = [line for line in lines if line.conditions] or lines
        if len(lines) > 1:
            raise Fault(
                f"{repro.path}:{lines[1].line}: {name}: line {lines[0].line} applies too, "
                f"on {context.target} with IREE {context.version}"
            )
        return lines[0].value if lines else None

    reference, entry = single("REFERENCE"), single("ENTRY")
    return Recipe(
        families=families(repro.directives, context),
        bugs={number: Symptom.parse(line.value) for number, line in numbered("BUG").items()},
        fixes=tuple(values("FIX")),
        expectations=tuple(map(Symptom.parse, values("EXPECT"))),
        flags=tuple(flag for text in values("FLAGS") for flag in shlex.split(text)),
        run_flags=tuple(flag for text in values("RUN-FLAGS") for flag in shlex.split(text)),
        devices=int(single("DEVICES") or 1),
        input=single("INPUT"),
        respellings=tuple(each for each in repro.respellings if each.applies(context)),
        packages=tuple(pin for text in values("PACKAGES") for pin in comma_list(text)),
        reference=repro.path.parent / reference if reference else repro.own_reference,
        runs={number: line.value for number, line in numbered("RUN").items()},
        limits=tuple(map(Limit.parse, values("LIMIT"))),
        entry=entry and entry.removeprefix("@"),
        timeout=float(single("TIMEOUT") or DEFAULT_TIMEOUT),
        xfail=any(any(truths(text, context)) for text in values("XFAIL")),
        excluded=exclusion(repro.directives, context),
    )
