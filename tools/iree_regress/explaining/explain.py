"""From a program to what is known of each of its failures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from iree_regress.evaluation.evaluate import evaluate_uncached
from iree_regress.evaluation.plan import Plan, make_plan
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.explaining.finding import Explanation, Finding
from iree_regress.explaining.programs import Program, not_compared
from iree_regress.explaining.workarounds import WorkaroundSearch
from iree_regress.failures.failure import Outcome
from iree_regress.mlir.places import Place
from iree_regress.recognising.known_bugs import KnownBugs
from iree_regress.recognising.sighting import OtherReleases, sighting_of_whole
from iree_regress.records.ranges import version_ranges
from iree_regress.reducing.blame import Blame, find_blame
from iree_regress.running.targets import targets_for
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice
from iree_regress.toolchain.toolchain import Toolchain


@dataclass
class Explainer:
    known: KnownBugs
    releases: OtherReleases
    session: Session
    workers: int
    _last_blame: Blame | None = None

    def explain(
        self,
        source: str,
        program: Program,
        targets: Sequence[str],
        toolchains: Sequence[Toolchain],
        flags: Sequence[str],
    ) -> Explanation:
        explanation = Explanation(source)
        for toolchain in toolchains:
            for target in targets_for(program.repro, targets):
                notice(f"compiling for {target} with IREE {toolchain.version}")
                plan = make_plan(program.repro, target, toolchain, flags, self.session)
                program, plan, result = _evaluated(program, plan)
                if result.skip or not result.failures:
                    explanation.others.append(result)
                else:
                    explanation.findings.append(self._finding(plan, result))
        if not explanation.findings and all(result.skip for result in explanation.others):
            reasons = "; ".join(dict.fromkeys(result.skip for result in explanation.others))
            raise Fault(f"{source} could not be compiled for any target: {reasons}")
        explanation.notes += filter(None, [program.note])
        if missed := self.releases.not_tried:
            cause = next(iter(missed.values()))
            explanation.notes.append(f"{version_ranges(missed)} could not be tried: {cause}")
        return explanation

    def _finding(self, plan: Plan, result: Result) -> Finding:
        failure = result.failures[0]
        finding = Finding(result.target, result.iree, failure)
        search = WorkaroundSearch(plan, result, self.releases)
        notice(f"{result.outcome}: looking for the op to blame")
        try:
            search.blame = blame = self._last_blame = self._blame(search)
            finding.where, finding.group = blame.op, blame.group if len(blame.group) > 1 else ()
            sighting = blame.sighting(self.releases)
        except Fault as fault:
            cause = str(fault).removeprefix(f"{plan.repro.path}: ")
            finding.notes.append(f"The program could not be taken apart: {cause}")
            if failure.op or failure.locations:
                finding.where = Place(failure.op, location=next(iter(failure.locations), ""))
            sighting = sighting_of_whole(plan, result, self.releases)
        notice("comparing with the corpus, and trying other releases and flags")
        finding.matches = self.known.matches(sighting)
        finding.workarounds = search.by_release(next((m for m in finding.matches if m.sure), None))
        if not failure.refused:
            finding.workarounds += search.by_flag()
        finding.notes += search.notes
        if not finding.workarounds:
            finding.notes.append("No release and no flag that was tried gets around it.")
        return finding

    def _blame(self, search: WorkaroundSearch) -> Blame:
        plan, result = search.plan, search.failed
        try:
            return find_blame(plan, result, None, self.workers, self._last_blame)
        except Fault:
            # A release that passes can say what the parts should give, where torch cannot.
            ways = replace(search, notes=[]).by_release() if result.outcome.needs_device else []
            if not (version := next((way.iree for way in ways), None)):
                raise
        return find_blame(plan, result, self.releases.toolchains[version], self.workers)


def _evaluated(program: Program, plan: Plan) -> tuple[Program, Plan, Result]:
    """A generated reference that does not fit is no fault of the user's, and none of IREE's."""
    try:
        result = evaluate_uncached(plan)
        if not (program.bare and result.outcome is Outcome.RUN_ERROR):
            return program, plan, result
        cause = f"the module refuses random inputs ({result.headline[:200]})"
    except Fault as fault:
        if not program.bare:
            raise
        cause = f"the generated reference does not fit ({fault})"
    assert program.bare
    plan = make_plan(program.bare, plan.requested, plan.toolchain, plan.flags, plan.session)
    return Program(program.bare, not_compared(cause)), plan, evaluate_uncached(plan)
