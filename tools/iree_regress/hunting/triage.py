"""From a case that fails to a finding: an earlier one, or a new repro."""

import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.evaluation.compile import ALWAYS
from iree_regress.evaluation.evaluate import evaluate_uncached
from iree_regress.evaluation.plan import Plan, make_plan
from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Failure, Outcome
from iree_regress.hunting.batches import Setting
from iree_regress.hunting.causes import Cause, families, is_known_as, is_refusal, needs_ops
from iree_regress.hunting.journal import Finding, Journal
from iree_regress.hunting.prepared import Discard, Prepared, Reason
from iree_regress.hunting.repro_files import (
    free_name,
    hand_over,
    write_generated_reference,
    write_reference,
    write_repro,
)
from iree_regress.recognising.known_bugs import KnownBugs
from iree_regress.recognising.sighting import Sighting
from iree_regress.recognising.traits import traits_of
from iree_regress.reducing.blame import find_blame
from iree_regress.reducing.reduce import reduce_repro
from iree_regress.reference.values import Values
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.releases import KEEP_F64

EMULATOR_FOLDER = "emulator-only"
_SECONDS_TO_REDUCE = 60
# The first pass after torch-mlir's own decompositions.
_DUMP_PRIMITIVES = ("--compile-to=input", "--mlir-print-ir-before=convert-torch-to-tmtensor")


@dataclass(frozen=True)
class Triage:
    folder: Path
    journal: Journal
    known: KnownBugs
    hunt: str
    seed: int
    deadline: float
    """After it, nothing more is reduced."""

    def finding_for(self, case: Prepared, failure: Failure, setting: Setting) -> Finding:
        """The cheap questions come first, since most failures are duplicates."""
        if is_refusal(failure):
            raise Discard(Reason.UNSUPPORTED)
        whole = _cause(case, failure, case.program, setting)
        # A graph may hold the op of an earlier finding and yet fail for another reason.
        is_telling = not whole.ops or case.label.source == "ops"
        if is_telling and (earlier := self._earlier(whole, failure)):
            return earlier
        with tempfile.TemporaryDirectory(dir=setting.session.scratch) as scratch:
            path = Path(scratch, "case.mlir")
            write_reference(case, path.with_suffix(".py"))
            repro = write_repro(case, path, "", setting.flags)
            plan = make_plan(repro, setting.target, setting.toolchain, (), setting.session)
            result = _confirmed(plan, case, failure)
            failure, program, ops = result.failures[0], case.program, traits_of(case.program).ops
            is_reducible = len(families(ops)) > 1
            if is_reducible and needs_ops(failure, case):
                with suppress(Fault):
                    program = find_blame(plan, result).program
            cause = _cause(case, failure, program, setting)
            finding = self._earlier(cause, failure)
            if not finding:
                finding = self._new(case, result, cause, program, setting, is_reducible)
                self.journal.findings.append(finding)
        if is_telling and whole not in finding.causes:
            finding.causes.append(whole)
        self.journal.save(self.folder)
        return finding

    def _earlier(self, cause: Cause, failure: Failure) -> Finding | None:
        return self.journal.finding_like(cause, emulator_only=failure.emulated)

    def _new(
        self,
        case: Prepared,
        result: Result,
        cause: Cause,
        program: str,
        setting: Setting,
        is_reducible: bool,
    ) -> Finding:
        failure, label = result.failures[0], case.label
        sighting = Sighting(failure, str(setting.target), setting.toolchain.version, program)
        known = [bug for bug in self.known.bugs if is_known_as(bug, cause, sighting)]
        folder = self.folder / EMULATOR_FOLDER if failure.emulated else self.folder
        subject = "_".join(sorted(cause.ops)[:3]) or label.name.removeprefix("nn.functional.")
        name = free_name(folder, f"{subject} {result.outcome}")
        origin = f"{label.source} case {label.number} of seed {self.seed}: {label.title}"
        with tempfile.TemporaryDirectory(dir=setting.session.scratch) as scratch:
            path, small = Path(scratch, f"{name}.mlir"), Path(scratch, "small", f"{name}.mlir")
            write_reference(case, path.with_suffix(".py"))
            repro = write_repro(case, path, f"A hunt met this in {origin}.", setting.flags, result)
            budget = min(_SECONDS_TO_REDUCE, self.deadline - time.monotonic())
            if is_reducible and not known and budget > 0:
                with suppress(Fault):  # Then the case itself is the repro.
                    path = _reduced(repro, small, setting, budget)
            hand_over(path, folder)
        return Finding(
            (folder / path.name).relative_to(self.folder).as_posix(),
            str(setting.target),
            [cause],
            result.headline,
            origin,
            [bug.repro.id for bug in known],
            failure.emulated,
            self.hunt,
        )


def _reduced(repro: Repro, output: Path, setting: Setting, budget: float) -> Path:
    output.parent.mkdir()
    done = reduce_repro(
        repro, output, setting.toolchain, targets=[setting.target], workers=1, budget=budget
    )
    if done.stopped == "interrupted":
        raise KeyboardInterrupt
    # A failing compile is reduced without values, perhaps to a program that torch refuses.
    return output if done.files[1:] or write_generated_reference(output) else repro.path


def _confirmed(plan: Plan, case: Prepared, failure: Failure) -> Result:
    """Another case of the module may have been the cause, and so may f64 inside of IREE."""
    values = Values((case.values,))
    result = evaluate_uncached(plan, values)
    if result.outcome is not failure.outcome:
        raise Discard(Reason.NOT_ALONE)
    if failure.mismatch:
        exact = evaluate_uncached(replace(plan, flags=(KEEP_F64,)), values)
        if exact.outcome is Outcome.PASS:
            raise Discard(Reason.WIDE_TYPE)
    return result


def _cause(case: Prepared, failure: Failure, program: str, setting: Setting) -> Cause:
    dump = ""
    if failure.outcome in (Outcome.WRONG, Outcome.ERROR) and needs_ops(failure, case):
        with setting.workspace(program, *_DUMP_PRIMITIVES) as work:
            dump = work.run([*work.bare_compile(), *ALWAYS]).output
    primitives = (op for op in traits_of(dump).ops if op.startswith("torch.aten."))
    return Cause.of(failure, case, traits_of(program).ops, primitives)
