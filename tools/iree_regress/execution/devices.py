"""Whether this machine can run a target, and on what."""

import platform
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.execution.device_lease import leased
from iree_regress.execution.device_listing import Listed, Listing, driver_files, list_devices
from iree_regress.execution.emulated import find_emulator
from iree_regress.execution.emulator.launch import CHIPS
from iree_regress.execution.executor import (
    EMULATOR,
    Cpu,
    Executor,
    Launch,
    Module,
    NotRun,
    launch_on,
    other_memory,
)
from iree_regress.execution.workdir import Workdir
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice
from iree_regress.system.shared_state import SharedState
from iree_regress.toolchain.targets import FAMILIES, Target
from iree_regress.toolchain.toolchain import Toolchain

if TYPE_CHECKING:
    from iree_regress.execution.device_trial import Trial


@dataclass
class Gpus(Executor):
    """Every GPU that can run a target."""

    name: str
    identity: str
    uris: tuple[str, ...] = ()
    """For iree-run-module's --device."""
    trial: "Trial | None" = None
    """The one that they passed."""

    def launch(
        self, work: Workdir, module: Module, flags: Sequence[str], stdout: Path, variant: int
    ) -> Launch:
        with leased(self.uris, work.session) as uri:
            launch = launch_on(uri, work, module, flags, stdout, other_memory(variant))
            # A GPU that broke during the run must not pass for a bug of IREE's.
            if not launch.finished.ok and self.trial and (problem := self.trial.problem_on(uri)):
                raise Fault(
                    f"{uri} has stopped working, and now fails a trivial program: {problem}"
                )
        return launch

    def __str__(self) -> str:
        return f"{', '.join(self.uris)} ({self.identity.partition(';')[0]})"


def find_executor(
    target: Target, toolchain: Toolchain, choice: DeviceChoice, session: SharedState
) -> Executor | NotRun:
    """Where the run requires a device, its lack is a Fault."""
    if target.family not in FAMILIES:
        return NotRun(f"no {target} device")
    if target.family == "cpu":
        uri = [*choice.named_for(target), "local-task"][0]
        return Cpu(uri, f"{uri} {platform.node() if target.chip else platform.machine()}")
    key = ("device", target, toolchain)
    found = session.once(key, lambda: _gpus_or_emulator(target, toolchain, choice, session))
    if isinstance(found, NotRun) and choice.requires(target):
        raise Fault(f"{target} is required to run, but there is {found.reason}")
    return found


def _gpus_or_emulator(
    target: Target, toolchain: Toolchain, choice: DeviceChoice, session: SharedState
) -> Executor | NotRun:
    named, required = choice.named_for(target), choice.requires(target)
    absent = f"no {target} device"
    if EMULATOR not in named:
        gpus = _find_gpus(target, toolchain, choice, session)
        # Whoever asks for a GPU, or has a broken one, is not given something else in silence.
        asked = named or required or choice.no_gpu
        if isinstance(gpus, Gpus) or gpus.broken or asked or target.chip not in CHIPS:
            return gpus
        absent = gpus.reason
    emulator = find_emulator(target, toolchain, session, required=required)
    return NotRun(f"{absent}; {emulator.reason}") if isinstance(emulator, NotRun) else emulator


def _find_gpus(
    target: Target, toolchain: Toolchain, choice: DeviceChoice, session: SharedState
) -> Gpus | NotRun:
    absent = f"no {target} device"
    if choice.no_gpu:
        return NotRun(f"{absent}: GPUs are turned off")
    listing = _visible(target, toolchain, session)
    named = choice.named_for(target)
    chosen = list(dict.fromkeys(gpu for uri in named for gpu in listing.named(uri)))
    if not (chosen := chosen or list(listing.devices)):
        return NotRun(f"{absent}: {listing.problem}")
    if not (fitting := [gpu for gpu in chosen if target.runs_on(gpu.chip)]):
        reason = f"{absent}, only {', '.join(dict.fromkeys(map(str, chosen)))}"
        if named:
            _warn(f"among those named there is {reason}", session)
        return NotRun(reason)
    if target.missing_from(toolchain):  # Nothing will be compiled, so nothing can be tried.
        return Gpus("", "untried")
    return _those_that_work(fitting, target, toolchain, session)


def _those_that_work(
    gpus: Sequence[Listed], target: Target, toolchain: Toolchain, session: SharedState
) -> Gpus | NotRun:
    trial, problems = _try(gpus, target, toolchain, session)
    installed = _installed(toolchain, session)
    if (
        all(problems.values())
        and installed
        and installed.version < toolchain.version
        and not target.missing_from(installed)
    ):
        # Where an older IREE works, the GPU is sound, and the failures to come are regressions.
        trial, with_older = _try(gpus, target, installed, session)
        problems = {gpu: with_older[gpu] and problem for gpu, problem in problems.items()}
    failures = [
        f"{gpu.uri} fails a trivial program with IREE {toolchain.version}: {problem}"
        for gpu, problem in problems.items()
        if problem
    ]
    for failure in failures:
        _warn(f"a GPU is not used: {failure}", session)
    if not (working := [gpu for gpu, problem in problems.items() if not problem]):
        return NotRun(f"no working {target} device: {failures[0]}", broken=True)
    kinds = sorted({", ".join(filter(None, (str(gpu), gpu.driver_version))) for gpu in working})
    own = _listing(target, toolchain, session)
    uris = tuple(own.spelling_of(gpu.uri) for gpu in working)
    return Gpus(working[0].name, "; ".join([*kinds, *driver_files(working)]), uris, trial)


def _try(
    gpus: Sequence[Listed], target: Target, toolchain: Toolchain, session: SharedState
) -> tuple["Trial", dict[Listed, str]]:
    from iree_regress.execution.device_trial import compile_trial

    problems = {}
    with toolchain.open() as programs:
        trial = compile_trial(programs, target, _listing(target, toolchain, session), session)
        for gpu in gpus:
            with leased([gpu.uri], session):
                problems[gpu] = trial.problem_on(gpu.uri)
    return trial, problems


def _visible(target: Target, toolchain: Toolchain, session: SharedState) -> Listing:
    """The installed IREE is asked too: runtimes up to 3.11 hide lavapipe, though they run on it,
    and a release is not fetched only to learn that there is no GPU."""
    installed = _installed(toolchain, session)
    asked = [toolchain] * (toolchain.is_at_hand or not installed)
    asked += [installed] if installed else []
    return Listing.union([_listing(target, each, session) for each in asked])


def _listing(target: Target, toolchain: Toolchain, session: SharedState) -> Listing:
    def ask() -> Listing:
        with toolchain.open() as programs:
            return list_devices(programs, FAMILIES[target.family].device)

    return session.once(("listing", target.family, toolchain), ask)


def _installed(beside: Toolchain, session: SharedState) -> Toolchain | None:
    def find() -> Toolchain | None:
        with suppress(Fault):
            return Toolchain.installed()
        return None

    return None if beside.spec == "installed" else session.once("installed", find)


def _warn(text: str, session: SharedState) -> None:
    session.once(("warning", text), lambda: notice(f"warning: {text}"))
