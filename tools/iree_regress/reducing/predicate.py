"""Whether a candidate still shows the bug."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Failure, Stage
from iree_regress.mlir.syntax import computes_in_f64
from iree_regress.reducing.bug import Bug, summary
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.evaluator import Evaluator, PrintedCandidate
from iree_regress.reducing.expectation import Expectation, RecordedCalls
from iree_regress.reducing.functions import entry_points, returned
from iree_regress.reducing.oracles import NoAnswer
from iree_regress.reducing.trace import Trace
from iree_regress.reference.values import Values
from iree_regress.toolchain.releases import KEEP_F64
from iree_regress.toolchain.toolchain import Toolchain

# Every release has these; the last one spares only the linking.
_PHASES = ("input", "flow", "stream", "executable-targets")
_SHORTEST_HANG = 2.0
_SHORTEST_PATIENCE = 10.0


@dataclass(frozen=True)
class FailingCandidate:
    """A candidate that shows the bug."""

    candidate: Candidate
    printed: PrintedCandidate
    expectation: Expectation | RecordedCalls | None
    result: Result
    failure: Failure


@dataclass
class Predicate:
    bug: Bug
    evaluator: Evaluator
    against: Toolchain | None
    trace: Trace | None
    recorded: RecordedCalls | None = None
    timeout: float = 0.0
    early_stop: tuple[str, ...] = ()
    tried: int = 0
    given: list[Candidate] = field(default_factory=list)
    """The program as the user gave it, which shows the bug by the user's own reference."""

    def __post_init__(self) -> None:
        patience = max(_SHORTEST_PATIENCE, 3 * self.bug.first.seconds)
        self.timeout = min(self.bug.plan.recipe.timeout, patience)

    def verdict(self, candidate: Candidate) -> FailingCandidate | str:
        """The reproducer, or why there is none. No program is evaluated twice."""
        if not (printed := self.evaluator.printed(candidate)):
            return "it does not verify"
        key = (
            hashlib.sha256(printed.text.encode()).digest(),
            (self.bug.failure, self.bug.plan.requested, self.bug.plan.toolchain, self.against),
            (printed.header.directives, self.timeout),
            tuple((name, len(digits)) for name, digits in printed.blobs.items()),
            (*self.trace.inputs(candidate), self.trace.allows_rounding, self.trace.tolerance)
            if self.trace
            else (),
        )
        found = self.evaluator.session.once(key, lambda: self._verdict(candidate, printed))
        return replace(found, candidate=candidate) if isinstance(found, FailingCandidate) else found

    def shorten_hang(self, candidate: Candidate) -> None:
        """To the shortest time-out that finds the compiler in the same pass."""
        full = self.bug.plan.recipe.timeout
        self.timeout = _SHORTEST_HANG
        while self.timeout < full and isinstance(self.verdict(candidate), str):
            self.timeout *= 2
        self.timeout = min(self.timeout, full)

    def stop_early(self, printed: PrintedCandidate) -> None:
        """At the end of the phase with the bug, which spares good candidates most of a compile."""
        stops = any("--compile-to" in flag for flag in printed.header.flags)
        if stops or self.bug.failure.stage is not Stage.COMPILE:
            return
        for phase in _PHASES:
            flags = (f"--compile-to={phase}",)
            if self.bug.shown_by(self.result(printed, None, flags)):
                self.early_stop = flags
                return

    def result(
        self, printed: PrintedCandidate, values: Values | None, flags: Sequence[str]
    ) -> Result:
        """On the toolchain with the bug, under the time-out of the search."""
        header = printed.header.setting("TIMEOUT", f"{self.timeout:.2f}")
        timed = replace(printed, header=header)
        return self.evaluator.result(timed, self.bug.plan.toolchain, values, flags)

    def _verdict(self, candidate: Candidate, printed: PrintedCandidate) -> FailingCandidate | str:
        try:
            printed = self.keeping_f64(candidate, printed)
            expectation = (
                self.trace.expectation(candidate, printed) if self.trace else self.recorded
            )
        except NoAnswer as reason:
            return str(reason)
        values = expectation.of_all_calls if expectation else None
        if self.recorded and values:
            symbols = {op.symbol for op in candidate.module.body.ops}
            if any(call.entry not in symbols for call in values.calls):
                return "a function that is called is gone"
        self.tried += 1
        result = self.result(printed, values, self.early_stop)
        if not (failure := self.bug.shown_by(result)):
            return summary(result)
        if self.against:
            other = self.evaluator.result(printed, self.against, values)
            if not self.bug.is_absent_from(other):
                return f"on IREE {self.against.version}, {summary(other)}"
        return FailingCandidate(candidate, printed, expectation, result, failure)

    def keeping_f64(self, candidate: Candidate, printed: PrintedCandidate) -> PrintedCandidate:
        """IREE documents that it computes f64 as f32, so that must not pass for the bug."""
        name = KEEP_F64.partition("=")[0]
        is_chosen = any(flag.startswith(name) for flag in printed.header.flags)
        if is_chosen or not self.bug.needs_values or not computes_in_f64(printed.text):
            return printed
        exact = replace(printed, header=printed.header.adding("FLAGS", KEEP_F64))
        if all(each.stage is not Stage.COMPILE for each in self.result(exact, None, ()).failures):
            return exact
        # Some f64 math does not compile. A release that has to pass narrows it just as much.
        entries = entry_points(candidate.module)
        passed = (v for f in entries for v in (*f.body.arguments, *returned(f)))
        if candidate in self.given or (
            self.against and not any("f64" in value.type for value in passed)
        ):
            return printed
        raise NoAnswer(f"it computes in f64, and does not compile with {KEEP_F64}")
