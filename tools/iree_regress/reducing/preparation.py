"""From a bug to the first candidate and the predicate for all later ones."""

from contextlib import suppress
from dataclasses import replace

from iree_regress.evaluation.observing import reference_values
from iree_regress.failures.failure import Outcome, Stage
from iree_regress.mlir.ir import Op, swap
from iree_regress.mlir.resources import blobs_used
from iree_regress.records.proof import passes_on
from iree_regress.records.record import load_record
from iree_regress.reducing.bug import Bug
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.evaluator import Evaluator
from iree_regress.reducing.expectation import RecordedCalls
from iree_regress.reducing.fewer_calls import as_the_only_call, fewest_calls
from iree_regress.reducing.functions import entry_points, is_private, rebuilt
from iree_regress.reducing.oracles import NoAnswer, Oracle, ReleaseOracle, TorchOracle
from iree_regress.reducing.predicate import FailingCandidate, Predicate
from iree_regress.reducing.trace import Trace
from iree_regress.reference.values import CallValues, Values
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice
from iree_regress.toolchain.releases import KEEP_F64
from iree_regress.toolchain.toolchain import Toolchain


def read_candidate(bug: Bug, evaluator: Evaluator) -> Candidate:
    try:
        module, blobs = evaluator.mlir.read(bug.program)
    except Fault as fault:
        raise Fault(f"{bug.plan.repro.path}: {fault}") from None
    if not module.blocks or not module.body.ops:
        raise Fault(f"{bug.plan.repro.path} holds no program to reduce")
    return Candidate(module, blobs_used(module, blobs), bug.header())


def first_reproducer(whole: Candidate, predicate: Predicate) -> FailingCandidate:
    if predicate.bug.failure.outcome is Outcome.HANG:
        predicate.shorten_hang(whole)
    verdict = _verdict_on_whole(whole, predicate)
    if isinstance(verdict, str) and predicate.trace:
        # The bug may be a loss of precision, which only the repro's own tolerance sees.
        predicate.trace.allows_rounding = False
        verdict = _verdict_on_whole(whole, predicate)
    if isinstance(verdict, str):
        _check_not_demotion(whole, predicate)
        raise Fault(
            f"{predicate.bug.plan.repro.id} is flaky, or its bug lies in something that is lost "
            f"when it is parsed and printed again, such as a location: then it gives {verdict}"
        )
    return verdict


def _check_not_demotion(whole: Candidate, predicate: Predicate) -> None:
    printed, trace = predicate.evaluator.printed(whole), predicate.trace
    if not (printed and trace):
        return
    with suppress(NoAnswer):
        exact = predicate.keeping_f64(whole, printed)
        if (
            exact is not printed
            and not predicate.result(exact, Values((trace.original,)), ()).failures
        ):
            raise Fault(
                f"{predicate.bug.plan.repro.id} fails only because IREE computes f64 as f32 by "
                f"default, as it documents. Add the line: // FLAGS: {KEEP_F64}"
            )


def _verdict_on_whole(whole: Candidate, predicate: Predicate) -> FailingCandidate | str:
    lighter = [predicate.trace.with_weights_as_arguments(whole)] if predicate.trace else []
    predicate.given = [*lighter, whole]
    for candidate in predicate.given:
        if isinstance(verdict := predicate.verdict(candidate), FailingCandidate):
            break
    return verdict


def check_empty_program_passes(whole: Candidate, predicate: Predicate) -> None:
    """A CHECK line that finds nothing fails on the empty program too."""
    bug = predicate.bug
    if bug.failure.outcome is not Outcome.CHECK:
        return
    module = whole.module
    nothing = module.with_blocks(lambda block: replace(block, ops=()))
    hollow = {f.id: [rebuilt(f, arguments=(), ops=(), results=())] for f in entry_points(module)}
    empties = map(whole.edited, (nothing, swap(module, hollow)))
    if any(isinstance(predicate.verdict(empty), FailingCandidate) for empty in empties):
        raise Fault(
            f"an empty program fails as {bug.plan.repro.id} does ({bug.symptom}), "
            f"so nothing would be left. {_advice(bug)}"
        )


def first_candidate(
    bug: Bug, evaluator: Evaluator, against: Toolchain | None, *, other_dialects: bool = False
) -> tuple[Candidate, Predicate]:
    """`other_dialects` lets torch speak for ONNX and linalg, which is sound only for cuts."""
    whole, plan = read_candidate(bug, evaluator), bug.plan
    if not (bug.needs_values and plan.recipe.reference):
        return whole, Predicate(bug, evaluator, against, None)
    values = reference_values(plan, plan.recipe.reference)
    torch = TorchOracle(plan.session.scratch, other_dialects)
    if not values.names_entries:
        trace = _record_trace(whole, values.calls[0], bug, evaluator, torch, against)
        return whole, Predicate(bug, evaluator, against, trace)
    values = fewest_calls(bug, whole, values, evaluator, against)
    if len(values.calls) == 1:
        (call,) = values.calls
        alone = replace(whole, header=whole.header.setting("ENTRY", call.entry))
        try:
            trace = _record_trace(
                alone, as_the_only_call(call), bug, evaluator, torch, against, call.entry
            )
        except Fault as fault:
            notice(str(fault))
        else:
            return alone, Predicate(bug, evaluator, against, trace)
    notice("only the functions that are not called, and the flags, can be taken away")
    return whole, Predicate(bug, evaluator, against, None, RecordedCalls(values))


def _record_trace(
    whole: Candidate,
    original: CallValues,
    bug: Bug,
    evaluator: Evaluator,
    torch: TorchOracle,
    against: Toolchain | None,
    entry: str = "",
) -> Trace:
    """With torch where it can run the program, since it shares no code with IREE."""
    plan = bug.plan
    # A cut can put an argument where IREE is known to overwrite it, which is another bug.
    in_argument = bug.failure.stage is Stage.ARGUMENT
    oracles: list[Oracle] = [torch]
    oracles += [ReleaseOracle(evaluator, against, in_argument)] if against else []
    reasons = ""
    for oracle in oracles:
        name = entry or plan.recipe.entry or _entry_name(whole.module)
        trace = Trace(evaluator, oracle, name, original, in_argument)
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
