"""Whether a candidate still shows the bug."""

import hashlib
from dataclasses import dataclass, replace

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome
from iree_regress.reducing.bench import Bench, Draft
from iree_regress.reducing.bug import Bug, told
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.expectation import Expectation
from iree_regress.reducing.oracles import NoAnswer
from iree_regress.reducing.trace import Trace
from iree_regress.toolchain.toolchain import Toolchain

# Every release has these; the last one spares only the linking.
_PHASES = ("input", "flow", "stream", "executable-targets")
_COMPILE_FAILURES = (Outcome.ERROR, Outcome.CRASH, Outcome.HANG)
_SHORTEST_HANG = 2.0
_SHORTEST_PATIENCE = 10.0


@dataclass(frozen=True)
class Finding:
    """A candidate that shows the bug."""

    candidate: Candidate
    draft: Draft
    expectation: Expectation | None
    result: Result


@dataclass
class Judge:
    bug: Bug
    bench: Bench
    against: Toolchain | None
    trace: Trace | None
    timeout: float = 0.0
    early_stop: tuple[str, ...] = ()
    tried: int = 0

    def __post_init__(self) -> None:
        patience = max(_SHORTEST_PATIENCE, 3 * self.bug.first.seconds)
        self.timeout = min(self.bug.plan.recipe.timeout, patience)

    def verdict(self, candidate: Candidate) -> Finding | str:
        """The finding, or why there is none. No program is evaluated twice."""
        if not (draft := self.bench.draft(candidate)):
            return "it does not verify"
        key = (
            hashlib.sha256(draft.text.encode()).digest(),
            (draft.header.directives, self.timeout),
            tuple((name, len(digits)) for name, digits in draft.blobs.items()),
            (*self.trace.inputs(candidate), self.trace.allows_rounding) if self.trace else (),
        )
        found = self.bench.session.once(key, lambda: self._evaluate(candidate, draft))
        return replace(found, candidate=candidate) if isinstance(found, Finding) else found

    def shorten_hang(self, candidate: Candidate) -> None:
        """To the shortest time-out that finds the compiler in the same pass."""
        full = self.bug.plan.recipe.timeout
        self.timeout = _SHORTEST_HANG
        while self.timeout < full and isinstance(self.verdict(candidate), str):
            self.timeout *= 2
        self.timeout = min(self.timeout, full)

    def stop_early(self, draft: Draft) -> None:
        """At the end of the phase with the bug, which spares good candidates most of a compile."""
        stops = any("--compile-to" in flag for flag in draft.header.flags)
        in_compile = self.bug.first.failing == ("compile",)
        if stops or not in_compile or self.bug.symptom.outcome not in _COMPILE_FAILURES:
            return
        for phase in _PHASES:
            flags = (f"--compile-to={phase}",)
            with self.bench.trial(
                self.posed(draft), self.bug.plan.toolchain, None, flags
            ) as result:
                if result.reproduced:
                    self.early_stop = flags
                    return

    def posed(self, draft: Draft) -> Draft:
        """With the one BUG line that counts."""
        header = draft.header.setting("BUG", str(self.bug.predicate))
        return replace(draft, header=header.setting("TIMEOUT", f"{self.timeout:.2f}"))

    def _evaluate(self, candidate: Candidate, draft: Draft) -> Finding | str:
        try:
            expectation = self.trace.expectation(candidate, draft) if self.trace else None
        except NoAnswer as reason:
            return str(reason)
        values = expectation.values if expectation else None
        self.tried += 1
        toolchain = self.bug.plan.toolchain
        with self.bench.trial(self.posed(draft), toolchain, values, self.early_stop) as result:
            if not result.reproduced:
                return told(result)
        if self.against:
            with self.bench.trial(draft, self.against, values) as other:
                if other.outcome is not Outcome.PASS:
                    return f"on IREE {self.against.version}, {told(other)}"
        return Finding(candidate, draft, expectation, result)
