"""An evaluation with its chip and directives settled, before anything is compiled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.execution.devices import find_executor
from iree_regress.execution.executor import Executor, NotRun
from iree_regress.failures.failure import Outcome
from iree_regress.repro.conditions import Context
from iree_regress.repro.recipe import Recipe, recipe_for
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.targets import NO_TARGET, Target
from iree_regress.toolchain.toolchain import Toolchain


@dataclass(frozen=True)
class Plan:
    repro: Repro
    requested: Target
    target: Target
    toolchain: Toolchain
    flags: tuple[str, ...]
    recipe: Recipe
    session: Session

    def result(self, outcome: Outcome) -> Result:
        version = self.toolchain.version
        return Result(
            self.repro.id,
            str(self.target),
            str(self.requested),
            version.name,
            self.flags,
            outcome,
            xfail=self.recipe.xfail,
            fixes=self.recipe.fixes,
            recordable=version.published or bool(self.toolchain.build_commit),
            recorded_under=self.toolchain.build_commit,
        )

    def on(self, toolchain: Toolchain, flags: Sequence[str] = ()) -> "Plan":
        """The same job on another toolchain, or with further flags."""
        return make_plan(self.repro, self.requested, toolchain, (*self.flags, *flags), self.session)

    def executor(self) -> Executor | NotRun:
        return find_executor(self.target, self.toolchain, self.session.devices, self.session)

    def skipped(self, reason: str, *, by_machine: bool = False) -> Result:
        result = replace(self.result(Outcome.UNSUPPORTED), skip=reason, diagnosis=reason)
        return replace(result, recordable=False) if by_machine else result


def make_plan(
    repro: Repro, requested: Target, toolchain: Toolchain, flags: Sequence[str], session: Session
) -> Plan:
    if repro.plain:
        requested, flags = NO_TARGET, ()
    target = requested.on(toolchain)
    recipe = recipe_for(repro, Context(target, toolchain.version, session.features))
    if named := target.chip_named_in([*recipe.flags, *flags]):
        target = named
        recipe = recipe_for(repro, Context(target, toolchain.version, session.features))
    return Plan(repro, requested, target, toolchain, tuple(flags), recipe, session)


def ruled_out(plan: Plan) -> Result | None:
    recipe = plan.recipe
    if plan.repro.passed_over:
        return plan.skipped(plan.repro.passed_over)
    if recipe.families and plan.target.family not in recipe.families:
        return plan.skipped(f"TARGETS: {', '.join(recipe.families)}")
    if plan.requested.chip not in ("", plan.target.chip):
        return plan.skipped(f"its flags name {plan.target}")
    if reason := plan.target.missing_from(plan.toolchain):
        return plan.skipped(reason)
    if recipe.excluded:
        return plan.skipped(recipe.excluded, by_machine=recipe.excluded_by_machine)
    return None
