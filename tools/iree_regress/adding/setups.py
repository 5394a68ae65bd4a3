"""The ways in which a report's programs and commands may fit together, likeliest first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from iree_regress.adding.report.commands import CompileCommand
from iree_regress.adding.report.guesses import FoundProgram, Guesses, Overrides
from iree_regress.adding.report.programs import ProgramKind
from iree_regress.adding.search import Setup
from iree_regress.authoring.draft import ReproDraft
from iree_regress.failures.failure import Outcome
from iree_regress.mlir import syntax
from iree_regress.mlir.dtypes import DTYPES
from iree_regress.mlir.tensor_types import TensorType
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
_DYNAMIC_SIZE = 4
_ELEMENTS = {
    dtype: element.removeprefix("s")
    for element, dtype in ((each.element, each.name) for each in DTYPES)
    if re.fullmatch(r"[su]?i\d+|b?f\d+", element)
}


def setups_for(guesses: Guesses, overrides: Overrides) -> list[Setup]:
    ranked = []
    needs_a_run = Outcome.WRONG in guesses.failure.outcomes or guesses.failure.may_need_a_call
    for place, candidate in enumerate(guesses.programs):
        text = syntax.outline(candidate.path)
        base = _base_draft(candidate, text, guesses, overrides)
        for order, command in enumerate(guesses.commands):
            if candidate.kind is ProgramKind.DISPATCH and command.tool != "iree-opt":
                continue
            if needs_a_run and command.backends:
                # A mistake before code generation shows on the CPU too, and that is at hand.
                command = replace(command, backends=(*command.backends, "cpu"))
            for variant, (draft, target) in enumerate(_variants(base, command, overrides)):
                rank = (candidate.kind, place + order + variant)
                ranked.append((rank, Setup(candidate.origin, draft, target)))
    unique = {str(setup): setup for _, setup in sorted(ranked, key=lambda pair: pair[0])}
    return list(unique.values())[:MOST_SETUPS]


def with_calls(setups: Sequence[Setup]) -> list[Setup]:
    """Those that no reference would run are tried once more, with a call of the module."""
    called = []
    for setup in setups:
        draft = setup.draft
        is_at_hand = setup.target.family == "cpu" and draft.devices == 1 and can_run(draft)
        if is_at_hand and not draft.reference:
            call = call_flags(syntax.outline(draft.program), draft.entry)
            called += [replace(setup, draft=replace(draft, call=call))] * bool(call)
    return [*setups, *called]


def can_run(draft: ReproDraft) -> bool:
    """Whether its flags give a module that any machine can execute."""
    return draft.tool != "iree-opt" and not any(map(_NO_MODULE_TO_RUN.match, draft.flags))


def targets_of(command: CompileCommand, overrides: Overrides) -> list[Target]:
    named = [Target(family) for family in command.backends if family in FAMILIES]
    return list(overrides.targets) or named or list(map(Target, DEFAULT_TARGETS))


def _base_draft(
    candidate: FoundProgram, text: str, guesses: Guesses, overrides: Overrides
) -> ReproDraft:
    public = [function.name for function in syntax.functions(text) if function.public]
    is_ambiguous = len(public) > 1 and "main" not in public and re.fullmatch(r"[\w$.]+", public[0])
    built_in = re.findall(r'#hal\.executable\.target<"([\w-]+)"', text)
    hangs = Outcome.HANG in guesses.failure.outcomes and len(text) < 100_000
    promised = re.findall(r"#hal\.device\.promise<@__device_(\d\d?)>", text)
    return ReproDraft(
        candidate.path,
        guesses.summary,
        guesses.issue,
        families=tuple(name for name, family in FAMILIES.items() if family.backend in built_in),
        devices=overrides.device_count or min(max(map(int, promised), default=0) + 1, 99),
        entry=overrides.entry or (public[0] if is_ambiguous else ""),
        timeout=overrides.timeout or (SECONDS_FOR_A_HANG if hangs else None),
        # Such a line has the module loaded, even where it has no reference.
        bugs=(Symptom(Outcome.RUN_ERROR, ""),) * guesses.failure.concerns_run_time,
    )


def _variants(
    base: ReproDraft, command: CompileCommand, overrides: Overrides
) -> Iterator[tuple[ReproDraft, Target]]:
    """For each target the portable form, and then the form with the reported chip."""
    draft = replace(base, tool=command.tool, devices=max(base.devices, command.devices))
    if command.tool == "iree-opt":
        yield replace(draft, flags=command.flags), NO_TARGET
        return
    portable = tuple(f for f in command.flags if f in overrides.flags or not _TUNING.match(f))
    if "vmvx" in command.backends:
        flags = (f"{BACKEND_FLAG}=vmvx", *portable)
        yield replace(draft, flags=flags, families=("cpu",)), Target("cpu")
    targets = targets_of(command, overrides)
    if base.families and not overrides.targets:
        targets = list(map(Target, base.families))
    for target in targets:
        yield replace(draft, flags=portable), target
    for target in targets:
        if tuned := _tuning(command, target):
            yield replace(draft, flags=tuple(dict.fromkeys((*portable, *tuned)))), target


def _tuning(command: CompileCommand, target: Target) -> list[str]:
    if target.family == "cpu":
        flags = filter(_TUNING.match, command.flags)
        return [_STAND_IN_FOR_HOST if flag.endswith("=host") else flag for flag in flags]
    if command.chip in FAMILIES[target.family].chips and target.family in CHIP_FLAGS:
        return [f"{CHIP_FLAGS[target.family][0]}={command.chip}"]
    return []


def call_flags(program: str, entry: str) -> tuple[str, ...]:
    """For iree-run-module; none if the function takes other things than plain tensors.

    Integers are 0, since they may be indices, and floats are 1, since they may be divisors.
    """
    try:
        function = syntax.entry_function(program, entry or None)
    except syntax.Untranslatable:
        return ()
    if not re.fullmatch(r"[\w.-]+", function.name, re.ASCII):
        return ()
    flags = [f"--function={function.name}"]
    for kind in map(TensorType.parse, function.arguments.values()):
        if not kind or kind.dtype not in _ELEMENTS:
            return ()
        sizes = "".join(f"{_DYNAMIC_SIZE if size is None else size}x" for size in kind.shape)
        flags.append(f"--input={sizes}{_ELEMENTS[kind.dtype]}={int('float' in kind.dtype)}")
    return tuple(flags)
