"""iree-regress doctor"""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from iree_regress.commands import FAULT, options
from iree_regress.commands.terminal import say
from iree_regress.evaluation.evaluate import evaluate_uncached
from iree_regress.evaluation.plan import make_plan
from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.execution.executor import NotRun
from iree_regress.failures.failure import Outcome
from iree_regress.reference.installed_torch import torch_version
from iree_regress.reference.values import CallValues, Values
from iree_regress.repro.corpus import default_corpus, find_repros
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.system.formats import write_json
from iree_regress.system.settings import cache_folder
from iree_regress.toolchain import store
from iree_regress.toolchain.programs import PROBE_PROGRAM
from iree_regress.toolchain.selection import select_toolchains
from iree_regress.toolchain.targets import DEFAULT_TARGETS, FAMILIES, Target
from iree_regress.toolchain.toolchain import Toolchain

Finding = tuple[str, str, bool]
"""What was looked at, what was found, and whether that is fine."""


@click.command("doctor")
@options.target
@options.iree
@options.device
@options.require_run
@options.json_file
def command(
    targets: tuple[str, ...],
    iree: tuple[str, ...],
    devices: tuple[str, ...],
    required: tuple[str, ...],
    json_file: Path | None,
) -> None:
    """Say what this machine can do, by trying it."""
    findings = []
    choice = DeviceChoice.parse(devices, required, map(Target.parse, targets or FAMILIES))
    with Session(use_cache=False, devices=choice) as session:
        for subject, text, fine in _examine(session, targets, iree or ("installed",)):
            say(f"{subject:<18} {text}")
            findings.append({"subject": subject, "text": text, "fine": fine})
    if json_file:
        write_json(json_file, {"format": 1, "findings": findings})
    sys.exit(0 if all(finding["fine"] for finding in findings) else FAULT)


def _examine(
    session: Session, targets: tuple[str, ...], iree: tuple[str, ...]
) -> Iterator[Finding]:
    corpus = default_corpus()
    yield "corpus", f"{len(find_repros([corpus]))} repros in {corpus}", True
    yield "cache", f"{len(store.stored())} toolchains in {cache_folder()}", True
    filecheck = session.filecheck
    which = (
        f"LLVM's, {filecheck.command[0]}" if filecheck.is_llvm else f"Python's {filecheck.identity}"
    )
    yield "FileCheck", which, True
    bash = shutil.which("bash")
    yield "bash", bash or "missing, and RUN and INPUT lines need it", bool(bash)
    yield "torch", torch_version() or "not installed: only stored goldens can be compared", True
    (program := session.scratch / "double.mlir").write_text(PROBE_PROGRAM)
    sample = Repro.load(program)
    for toolchain in select_toolchains(iree):
        with toolchain.open() as programs:
            yield "IREE", f"{toolchain.version}, {programs.compiler}", True
        for target in map(Target.parse, targets or FAMILIES):
            text, fine = _try(sample, target, toolchain, session)
            used = target.on(toolchain)
            asked_for = session.devices.requires(used) or session.devices.named_for(used)
            matters = bool(asked_for) or str(target) in (targets or DEFAULT_TARGETS)
            yield f"  {used}", text, fine or not matters


def _try(sample: Repro, target: Target, toolchain: Toolchain, session: Session) -> tuple[str, bool]:
    x = np.arange(4, dtype=np.float32)
    try:
        plan = make_plan(sample, target, toolchain, (), session)
        result = evaluate_uncached(plan, Values((CallValues((x,), (x + x,), {}),)))
    except Fault as fault:
        return str(fault), False
    if result.skip:
        return f"not available: {result.skip}", True
    if result.outcome is not Outcome.PASS:
        return (
            f"a trivial program gives {result.outcome}: {result.headline}",
            False,
        )
    device = plan.executor()
    if result.not_run:
        broken = isinstance(device, NotRun) and device.broken
        return f"compiles; is not run: {result.not_run}", not broken
    return f"compiles, and runs right on {device}", True
