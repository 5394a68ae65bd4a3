"""What is known of a change without looking at any commit.

It all comes from what the compiler was given and what it did. The repro's name, its comments and
its ISSUE and FIX lines are not passed in, since a new bug has none of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from iree_regress.bisecting.suspects.trace import Trace, ops_in
from iree_regress.bisecting.suspects.vocabulary import op_key
from iree_regress.failures.failure import Difference, Failure, Outcome, Stage

# They run patterns and pipelines that are written elsewhere.
_HOSTS = ("canonicalize", "cse", "inliner", "oppipelineadaptor", "fixedpointiterator")


@dataclass(frozen=True)
class Contrast:
    """One program's compiles on the two sides. Ops are compared by key, as dialects get renamed."""

    before: Trace
    after: Trace

    @cached_property
    def ops(self) -> frozenset[str]:
        return self.before.ops | self.after.ops

    @cached_property
    def passes(self) -> dict[str, str]:
        """The name of each that changed the IR, by its stem."""
        effects = self.before.effects | self.after.effects
        return {stem: each.name for stem, each in effects.items() if not _is_a_host(stem)}

    @cached_property
    def one_sided(self) -> set[str]:
        """The keys of the ops that only one compile makes."""
        before, after = (
            {op_key(op) for stem in self._reached(trace) for op in trace.effects[stem].made}
            for trace in (self.before, self.after)
        )
        return (before ^ after) - set(map(op_key, self.before.program))

    @cached_property
    def differences(self) -> dict[str, set[str]]:
        """What each pass does on one side only, the earliest pass first."""
        order: dict[str, float] = {}
        for trace in (self.before, self.after):
            stems = self._reached(trace)
            order = {stem: n / len(stems) for n, stem in enumerate(stems)} | order
        stems = sorted(order.keys() & self.passes, key=lambda stem: (order[stem], stem))
        found = {stem: _deeds(self.before, stem) ^ _deeds(self.after, stem) for stem in stems}
        return {stem: deeds for stem, deeds in found.items() if deeds}

    def _reached(self, trace: Trace) -> list[str]:
        """Where one compile stops early, the rest of the other has nothing to be compared with."""
        other = self.after if trace is self.before else self.before
        stems = list(trace.effects)
        shared = [n for n, stem in enumerate(stems) if stem in other.effects]
        return stems[: max(shared, default=0) + 3]


@dataclass(frozen=True)
class Clues:
    family: str
    fixed: bool
    failure: Failure | None
    """None for a step of a metric."""
    repro: Contrast
    trivial: Contrast
    """What differs for a trivial program too is churn, and says little about this repro."""
    flags: Sequence[str] = ()
    metric: str = ""

    @property
    def messages(self) -> Sequence[str]:
        """Of a failed check, all but the first are FileCheck's own."""
        if not self.failure:
            return ()
        return self.failure.messages[: 1 if self.failure.outcome is Outcome.CHECK else 3]

    @cached_property
    def named_ops(self) -> frozenset[str]:
        return frozenset(ops_in(" ".join(self.messages)))

    @cached_property
    def program(self) -> frozenset[str]:
        return self.repro.before.program | self.repro.after.program

    @cached_property
    def own_ops(self) -> frozenset[str]:
        """Those in the IR, at any point, that a trivial program's never has."""
        return self.repro.ops - self.trivial.ops

    @cached_property
    def one_sided_ops(self) -> frozenset[str]:
        keys = self.repro.one_sided - self.trivial.one_sided
        return frozenset(op for op in self.repro.ops if op_key(op) in keys)

    @cached_property
    def differing_passes(self) -> list[str]:
        """Their stems, earliest first. The later ones may only have been handed other IR."""
        churn = self.trivial.differences
        return [s for s, deeds in self.repro.differences.items() if deeds - churn.get(s, set())]

    @property
    def traits(self) -> list[str]:
        """The words in which an engineer would say what stands out."""
        failure = self.failure
        mismatch = failure.mismatch if failure else None
        said = {
            "dynamic": self.repro.before.dynamic,
            "race barrier": failure and failure.race,
            "uninitialized": mismatch and mismatch.varies,
            "nan": mismatch and mismatch.difference is Difference.NAN,
            "division zero": failure and failure.signal == "SIGFPE",
            self.metric: True,
        }
        return [words for words, holds in said.items() if holds]

    @property
    def points_to_llvm(self) -> str:
        failure = self.failure
        if failure and "Serialize" in failure.failing_pass:
            return "the failure is in its back end"
        compiles = not failure or failure.stage is not Stage.COMPILE
        alike = compiles and self.repro.passes and not self.differing_passes
        return "no pass treats the two sides differently" if alike else ""

    @property
    def sizes_differ(self) -> bool:
        before, after = self.repro.before.configurations, self.repro.after.configurations
        return bool(before and after) and before != after


def _is_a_host(stem: str) -> bool:
    return any(host in stem for host in _HOSTS)


def _deeds(trace: Trace, stem: str) -> set[str]:
    if not (effect := trace.effects.get(stem)):
        return set()
    made, removed = map(op_key, effect.made), map(op_key, effect.removed)
    return {"changes the IR", *(f"+{key}" for key in made), *(f"-{key}" for key in removed)}
