"""Targets: the families and chips, and the compiler flags that select them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from iree_regress.system.faults import Fault
from iree_regress.toolchain import releases
from iree_regress.toolchain.programs import Programs
from iree_regress.toolchain.toolchain import Toolchain


@dataclass(frozen=True)
class Family:
    backend: str
    device: str
    """Its name in --iree-hal-target-device."""
    default_chip: str
    chips: dict[str, int | None]
    """Each chip, with the bytes of shared memory that a workgroup has there."""

    @property
    def drivers(self) -> tuple[str, ...]:
        """Its names in iree-run-module's --device."""
        return ("local-task", "local-sync") if self.device == "local" else (self.device,)


FAMILIES = {
    "cpu": Family("llvm-cpu", "local", "", {"host": None}),
    "rocm": Family(
        "rocm",
        "hip",
        "gfx942",
        {"gfx90a": 65536, "gfx940": 65536, "gfx942": 65536, "gfx950": 163840, "gfx1100": 65536},
    ),
    "cuda": Family(
        "cuda",
        "cuda",
        "sm_80",
        {"sm_75": 65536, "sm_80": 166912, "sm_86": 101376, "sm_89": 101376, "sm_120": 101376},
    ),
    "vulkan": Family("vulkan-spirv", "vulkan", "lavapipe", {"lavapipe": 32768, "rdna3": 65536}),
}
# IREE has no target for Hopper or the B200. They compile sm_80's PTX, and have room for it.
_ALSO_RUNS_ON = {"sm_80": ("sm_90", "sm_100")}
DEFAULT_TARGETS = ("cpu", "rocm")


@dataclass(frozen=True)
class Target:
    family: str
    chip: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        family, _, chip = text.partition(":")
        if family not in FAMILIES:
            raise Fault(f"unknown target '{text}': the families are {', '.join(FAMILIES)}")
        if chip and chip not in FAMILIES[family].chips:
            chips = ", ".join(FAMILIES[family].chips)
            raise Fault(f"unknown target '{text}': the chips of {family} are {chips}")
        return cls(family, chip)

    def __str__(self) -> str:
        return f"{self.family}:{self.chip}" if self.chip else self.family

    @property
    def shared_memory(self) -> int | None:
        return FAMILIES[self.family].chips.get(self.chip) if self.family in FAMILIES else None

    def runs_on(self, chip: str) -> bool:
        return chip == self.chip or chip in _ALSO_RUNS_ON.get(self.chip, ())

    def on(self, toolchain: Toolchain) -> Self:
        """This target with the chip that the toolchain will use."""
        if self.chip or self.family not in FAMILIES:
            return self
        if self.family == "rocm" and toolchain.has_gfx940():
            return replace(self, chip="gfx940")
        return replace(self, chip=FAMILIES[self.family].default_chip)

    def chip_named_in(self, flags: Sequence[str]) -> "Target | None":
        """The chip that a flag names, in any release's spelling."""
        named = [flag.partition("=")[2] for flag in flags if self._is_chip_flag(flag)]
        if not named:
            return None
        chip = "lavapipe" if named[-1] == releases.LAVAPIPE_NAME else named[-1]
        return Target.parse(f"{self.family}:{chip}")

    def missing_from(self, toolchain: Toolchain) -> str:
        """Why the version table rules this target out there; empty if it does not."""
        version = toolchain.version
        for name in (self.family, self.chip):
            first = releases.FIRST_WITH.get(name)
            if first and version.release_key < first.release_key:
                return f"IREE has {name} from {first} on"
        if self.chip == "gfx940" and not toolchain.has_gfx940():
            return f"IREE has gfx940 up to {releases.LAST_WITH_GFX940}"
        return ""

    def missing_from_build(self, programs: Programs, devices: int) -> str:
        flags = releases.CHIP_FLAGS.get(self.family, (releases.CPU_FLAG,))
        if not any(map(programs.knows, flags)):
            return f"this IREE has no {self.family} backend"
        if devices > 1 and not programs.knows(releases.DEVICE_FLAG):
            return "this IREE cannot compile for several devices"
        return ""

    def compile_flags(self, programs: Programs, devices: int, given: Sequence[str]) -> list[str]:
        """The flags for this target in this toolchain's spelling, and then the `given` ones."""
        family = FAMILIES[self.family]
        flags = []
        names = {flag.partition("=")[0] for flag in given}
        spelled_out = self.chip == "lavapipe" and not programs.has_lavapipe
        if not names & {releases.DEVICE_FLAG, releases.BACKEND_FLAG}:
            if spelled_out:
                flags += [f"{releases.DEVICE_FLAG}={_lavapipe_device(n)}" for n in range(devices)]
            elif devices == 1 and programs.knows(releases.BACKEND_FLAG):
                flags.append(f"{releases.BACKEND_FLAG}={family.backend}")
            else:
                flags += [f"{releases.DEVICE_FLAG}={family.device}[{n}]" for n in range(devices)]
                if self.family == "cpu":
                    flags.append(f"--iree-hal-local-target-device-backends={family.backend}")
        if self.family == "cpu":
            flags.append(f"{releases.CPU_FLAG}={self.chip or 'generic'}")
        elif not spelled_out:
            chip = releases.LAVAPIPE_NAME if self.chip == "lavapipe" else self.chip
            flags.append(f"{programs.chip_flag(self.family)}={chip}")
        if self.family == "rocm" and programs.knows(releases.ROCM_LINK_FLAG):
            flags.append(f"{releases.ROCM_LINK_FLAG}=true")
        return [*flags, *(flag for flag in given if not self._is_chip_flag(flag))]

    def _is_chip_flag(self, flag: str) -> bool:
        return flag.partition("=")[0] in releases.CHIP_FLAGS.get(self.family, ())


def _lavapipe_device(ordinal: int) -> str:
    place = f"{{ordinal = {ordinal} : index}}"
    return f'#hal.device.target<"vulkan", {place}, [{releases.LAVAPIPE_EXECUTABLE}]> : !hal.device'


NO_TARGET = Target("none")
"""The target of a plain lit test."""
