"""The ways in which a report's programs and commands may fit together, likeliest first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from iree_regress.adding.calls import FittedCall, fitted_call
from iree_regress.adding.report.commands import CompileCommand
from iree_regress.adding.report.guesses import FoundProgram, Guesses, Overrides
from iree_regress.adding.report.programs import ProgramKind
from iree_regress.authoring.draft import ReproDraft
from iree_regress.failures.failure import Outcome
from iree_regress.mlir import syntax
from iree_regress.repro.directives import comma_list
from iree_regress.repro.patterns import Symptom
from iree_regress.toolchain.releases import BACKEND_FLAG, CHIP_FLAGS
from iree_regress.toolchain.targets import DEFAULT_TARGETS, FAMILIES, NO_TARGET, Target

MOST_SETUPS = 24
SECONDS_FOR_A_HANG = 20
# A record has to hold on every machine, so a widespread CPU stands in for the reporter's own.
_STAND_IN_FOR_HOST = "--iree-llvmcpu-target-cpu=znver4"
_TUNING = re.compile(r"--iree-llvmcpu-target-(cpu|triple|abi)")
_NO_MODULE_TO_RUN = re.compile(
    rf"{_TUNING.pattern}|--compile-(to|mode)|--iree-execution-model"
    r"|.*-(demote|promote)-(?!.*=false)"  # It takes other types than the program names.
)
_SPEAKS_OF_A_GPU = re.compile(r"(?i)\b(rocm|hip|amdgpu|gpus?|gfx\d{3}\w*|mi[23]\d\dx?)\b")


@dataclass(frozen=True)
class Setup:
    origin: str
    draft: ReproDraft
    target: Target
    call: FittedCall | None = None
    """How its function would be called."""
    is_reported_target: bool = True
    """False for a GPU target that the report does not speak of."""

    def __str__(self) -> str:
        where = f"with {self.draft.tool}" if self.draft.is_plain_test else f"on {self.target}"
        inputs = "made-up inputs" if self.call and self.call.is_made_up else "the report's inputs"
        called = [f"(called with {inputs})"] * bool(self.draft.call)
        return " ".join([self.origin, where, *self.draft.flags, *called])


def setups_for(guesses: Guesses, overrides: Overrides) -> list[Setup]:
    ranked = []
    failure = guesses.failure
    needs_a_run = failure.concerns_run_time or {Outcome.WRONG, Outcome.HANG} & {*failure.outcomes}
    # In the log of a compile error, words such as "expected [1, 2]" are about something else.
    answers = guesses.answers if failure.concerns_values and not failure.messages else ()
    any_target = overrides.targets or not failure.text or _SPEAKS_OF_A_GPU.search(failure.text)
    for place, candidate in enumerate(guesses.programs):
        text = syntax.outline(candidate.path)
        entry = overrides.entry or guesses.own.value_of("ENTRY")
        call = fitted_call(text, entry, guesses.calls, answers)
        base = _base_draft(candidate, text, guesses, overrides)
        base = replace(base, entry=entry or _entry(text, call))
        for order, command in enumerate(guesses.commands):
            if candidate.kind is ProgramKind.DISPATCH and command.tool != "iree-opt":
                continue
            if needs_a_run and command.backends:
                # A mistake before code generation shows on the CPU too, and that is at hand.
                command = replace(command, backends=(*command.backends, "cpu"))
            for variant, (draft, target) in enumerate(_variants(base, command, overrides)):
                rank = (candidate.kind, place + order + variant)
                is_reported = any_target or target.family in ("cpu", "none", *command.backends)
                setup = Setup(candidate.origin, draft, target, call, bool(is_reported))
                ranked.append((rank, setup))
    unique = {str(setup): setup for _, setup in sorted(ranked, key=lambda pair: pair[0])}
    if left_out := len(unique) - min(len(unique), MOST_SETUPS):
        guesses.missing.append(f"{left_out} more ways to pair its programs and commands")
    return list(unique.values())[:MOST_SETUPS]


def with_call(setup: Setup) -> Setup:
    """Where no reference would run the module, a RUN line calls it."""
    draft = setup.draft
    is_run = draft.reference or any(line.name == "RUN" for line in draft.inherited.directives)
    if setup.call and setup.target.family == "cpu" and draft.devices == 1 and can_run(draft):
        return setup if is_run else replace(setup, draft=replace(draft, call=setup.call.flags))
    return setup


def can_run(draft: ReproDraft) -> bool:
    """Whether its flags give a module that any machine can execute."""
    return not draft.is_plain_test and not any(map(_NO_MODULE_TO_RUN.match, draft.flags))


def targets_of(command: CompileCommand, overrides: Overrides) -> list[Target]:
    named = [Target(family) for family in command.backends if family in FAMILIES]
    return list(overrides.targets) or named or list(map(Target, DEFAULT_TARGETS))


def _entry(text: str, call: FittedCall | None) -> str:
    """Empty where a repro needs no ENTRY line to find it."""
    public = [function.name for function in syntax.functions(text) if function.public]
    name = call.function if call else "main" if "main" in public else "".join(public[:1])
    return name if len(public) > 1 and name != "main" and re.fullmatch(r"[\w$.-]+", name) else ""


def _base_draft(
    candidate: FoundProgram, text: str, guesses: Guesses, overrides: Overrides
) -> ReproDraft:
    built_in = re.findall(r'#hal\.executable\.target<"([\w-]+)"', text)
    hangs = Outcome.HANG in guesses.failure.outcomes and len(text) < 100_000
    promised = re.findall(r"#hal\.device\.promise<@__device_(\d\d?)>", text)
    return ReproDraft(
        candidate.path,
        guesses.summary,
        guesses.issue,
        families=tuple(name for name, family in FAMILIES.items() if family.backend in built_in),
        devices=overrides.device_count or min(max(map(int, promised), default=0) + 1, 99),
        inherited=guesses.own.header,
        files=guesses.own.files,
        timeout=overrides.timeout or (SECONDS_FOR_A_HANG if hangs else None),
        # Such a line has the module loaded, even where it has no reference.
        bugs=(Symptom(Outcome.RUN_ERROR, ""),) * guesses.failure.concerns_run_time,
    )


def _variants(
    base: ReproDraft, command: CompileCommand, overrides: Overrides
) -> Iterator[tuple[ReproDraft, Target]]:
    """For each target the portable form, then the one with the reported chip, then as written."""
    draft = replace(base, tool=command.tool, devices=max(base.devices, command.devices))
    if command.tool == "iree-opt":
        yield replace(draft, flags=command.flags), NO_TARGET
        return
    portable = tuple(f for f in command.flags if f in overrides.flags or not _TUNING.match(f))
    if "vmvx" in command.backends:
        flags = (f"{BACKEND_FLAG}=vmvx", *portable)
        yield replace(draft, flags=flags, families=("cpu",)), Target("cpu")
    targets = targets_of(command, overrides)
    own = [line.value for line in base.inherited.directives if line.name == "TARGETS"]
    if (families := comma_list(",".join(own)) or base.families) and not overrides.targets:
        targets = list(map(Target, families))
    for target in targets:
        yield replace(draft, flags=portable), target
    for target in targets:
        if tuned := _tuning(command, target):
            yield replace(draft, flags=tuple(dict.fromkeys((*portable, *tuned)))), target
    if command.target_flags and _has_no_target(command) and not base.inherited.directives:
        flags = (*command.target_flags, *portable)
        yield replace(draft, flags=flags, has_own_target=True, bugs=()), NO_TARGET


def _has_no_target(command: CompileCommand) -> bool:
    """Without a chip, IREE assumes a far weaker Vulkan or CUDA device than any target here."""
    for name in command.backends:
        if name not in (*FAMILIES, "vmvx"):
            return True
        if name in ("rocm", "cuda", "vulkan") and command.chip not in FAMILIES[name].chips:
            return name != "rocm" or bool(command.chip)
    return False


def _tuning(command: CompileCommand, target: Target) -> list[str]:
    if target.family == "cpu":
        flags = filter(_TUNING.match, command.flags)
        return [_STAND_IN_FOR_HOST if flag.endswith("=host") else flag for flag in flags]
    if command.chip in FAMILIES[target.family].chips and target.family in CHIP_FLAGS:
        return [f"{CHIP_FLAGS[target.family][0]}={command.chip}"]
    return []
