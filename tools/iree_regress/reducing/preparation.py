"""From a bug to the first candidate and the judge of all later ones."""

from dataclasses import replace

from iree_regress.failures.failure import Outcome
from iree_regress.mlir.ir import Op, swap
from iree_regress.mlir.resources import blobs_used
from iree_regress.records.proof import passes_on
from iree_regress.records.record import load_record
from iree_regress.reducing.bench import Bench
from iree_regress.reducing.bug import Bug
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.functions import entry_points, is_private, rebuilt
from iree_regress.reducing.judge import Finding, Judge
from iree_regress.reducing.oracles import NoAnswer, Oracle, ReleaseOracle, TorchOracle
from iree_regress.reducing.trace import Trace
from iree_regress.reference.oracle import expected_values
from iree_regress.system.faults import Fault
from iree_regress.toolchain.toolchain import Toolchain


def read_candidate(bug: Bug, bench: Bench) -> Candidate:
    try:
        module, blobs = bench.mlir.read(bug.program)
    except Fault as fault:
        raise Fault(f"{bug.plan.repro.path}: {fault}") from None
    if not module.blocks or not module.body.ops:
        raise Fault(f"{bug.plan.repro.path} holds no program to reduce")
    return Candidate(module, blobs_used(module, blobs), bug.header())


def first_finding(whole: Candidate, judge: Judge) -> Finding:
    if judge.bug.symptom.outcome is Outcome.HANG:
        judge.shorten_hang(whole)
    verdict = _verdict_on_whole(whole, judge)
    if isinstance(verdict, str) and judge.trace:
        # The bug may be a loss of precision, which only the repro's own tolerance sees.
        judge.trace.allows_rounding = False
        verdict = _verdict_on_whole(whole, judge)
    if isinstance(verdict, str):
        raise Fault(
            f"{judge.bug.plan.repro.id} is flaky, or its bug lies in something that is lost when "
            f"it is parsed and printed again, such as a location: then it gives {verdict}"
        )
    return verdict


def _verdict_on_whole(whole: Candidate, judge: Judge) -> Finding | str:
    lighter = judge.trace and judge.verdict(judge.trace.with_weights_as_arguments(whole))
    return lighter if isinstance(lighter, Finding) else judge.verdict(whole)


def check_telling(whole: Candidate, judge: Judge) -> None:
    """A CHECK line that finds nothing fails on the empty program too."""
    if judge.bug.symptom.outcome is not Outcome.CHECK:
        return
    module = whole.module
    nothing = module.with_blocks(lambda block: replace(block, ops=()))
    hollow = {f.id: [rebuilt(f, arguments=(), ops=(), results=())] for f in entry_points(module)}
    empties = map(whole.edited, (nothing, swap(module, hollow)))
    if any(isinstance(judge.verdict(empty), Finding) for empty in empties):
        raise Fault(
            f"an empty program fails as {judge.bug.plan.repro.id} does ({judge.bug.symptom}), "
            f"so nothing would be left. {_advice(judge.bug)}"
        )


def record_trace(whole: Candidate, bug: Bug, bench: Bench, against: Toolchain | None) -> Trace:
    """With torch where it can run the program, since it shares no code with IREE."""
    plan = bug.plan
    assert plan.recipe.reference
    original = expected_values(plan.repro, plan.recipe.reference)
    # A cut can put an argument where IREE is known to overwrite it, which is another bug.
    in_argument = bug.predicate.pattern.startswith("argument")
    oracles: list[Oracle] = [TorchOracle(plan.session.scratch)]
    oracles += [ReleaseOracle(bench, against, in_argument)] if against else []
    reasons = ""
    for oracle in oracles:
        name = plan.recipe.entry or _entry_name(whole.module)
        trace = Trace(bench, oracle, name, original, in_argument)
        try:
            trace.record(whole)
        except NoAnswer as reason:
            reasons += f"\n  {oracle.name}: {reason}"
        else:
            return trace
    advice = "" if against else f"\n{_advice(bug)}"
    raise Fault(f"nothing can say what the parts of {plan.repro.id} should give{reasons}{advice}")


def _entry_name(module: Op) -> str:
    functions = [op for op in module.body.ops if "function_type" in op.entries]
    public = [op.symbol for op in functions if not is_private(op)]
    return public[0] if len(public) == 1 else "main"


def _advice(bug: Bug) -> str:
    good = passes_on(load_record(bug.plan.repro))
    nearest = next((v for v in good if v > bug.plan.toolchain.version), good[-1] if good else None)
    return f"Give --against, with a release on which it passes{f' ({nearest})' if nearest else ''}."
