"""The GPUs that a runtime's --dump_devices shows, and which chip each one is."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.toolchain.programs import Programs

_TIMEOUT = 60.0

_HEADING = re.compile(r"^# --device=(\S+)\n# *(.*)$", re.MULTILINE)
_FIELD = re.compile(r"^(?:- )?([\w-]+): (.*)$", re.MULTILINE)
_VERSION_FIELDS = ("amdhip64_dylib_path", "driver-max-cuda-version", "driver_info")
_KERNEL_DRIVERS = [Path("/sys/module", name, "version") for name in ("amdgpu", "nvidia")]
_STATUS = re.compile(r"\b[A-Z_]{4,}; (.*)")
_NOT_INSTALLED = re.compile(
    r"(?:HIP|CUDA|Vulkan) (?:runtime|driver) .*not available|no driver '\w+' registered"
)
# Vulkan reports no architecture, so the name has to tell. lavapipe's subgroup is as wide as its
# vectors, and code that was compiled for another width is silently wrong.
_VULKAN_CHIPS = {
    "lavapipe": re.compile(r"^llvmpipe \(.*, 256 bits\)"),
    "rdna3": re.compile(r"RADV (?:NAVI3|GFX110)\d|Radeon (?:RX |PRO W)7\d00\b"),
}


@dataclass(frozen=True)
class Listed:
    uri: str
    name: str
    chip: str
    """Empty where it cannot be told."""
    driver_version: str

    def __str__(self) -> str:
        return f"{self.chip}: {self.name}" if self.chip else self.name

    @property
    def uuid(self) -> str:
        return uuid_in(self.uri)


@dataclass(frozen=True)
class Listing:
    devices: tuple[Listed, ...] = ()
    problem: str = ""
    """Why there are none."""

    @classmethod
    def union(cls, listings: Sequence["Listing"]) -> Self:
        devices: dict[str, Listed] = {}
        for listing in listings:
            devices |= {gpu.uuid: gpu for gpu in listing.devices if gpu.uuid not in devices}
        return cls(tuple(devices.values()), "" if devices else listings[0].problem)

    def named(self, uri: str) -> list[Listed]:
        """By its place in the list or its UUID; a bare driver stands for all of them."""
        wanted = uuid_in(uri)
        found = [g for n, g in enumerate(self.devices) if wanted in ("", str(n), g.uuid)]
        if not found:
            others = ", ".join(f"{gpu.uri} ({gpu.name})" for gpu in self.devices)
            raise Fault(
                f"there is no device {uri}: {f'there are {others}' if others else self.problem}"
            )
        return found

    def spelling_of(self, uri: str) -> str:
        """For the runtime that gave this list. One that hides lavapipe takes its bare UUID."""
        hidden = f"vulkan://{uuid_in(uri)}" if uri.startswith("vulkan:") else uri
        return next((gpu.uri for gpu in self.devices if gpu.uuid == uuid_in(uri)), hidden)


def list_devices(programs: Programs, driver: str) -> Listing:
    if "iree-run-module" not in programs.paths:
        return Listing(problem="this toolchain has no iree-run-module")
    finished = process.run([programs.runtime, f"--dump_devices={driver}"], timeout=_TIMEOUT)
    if finished.ok:
        devices = parse_dump(finished.output)
        return Listing(devices, "" if devices else f"the {driver} driver lists none")
    if _NOT_INSTALLED.search(finished.output):
        return Listing(problem=f"the {driver} driver is not installed")
    return Listing(problem=f"the {driver} driver fails: {complaint_of(finished)}")


def parse_dump(text: str) -> tuple[Listed, ...]:
    _, *parts = _HEADING.split(text)
    devices = []
    for uri, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        fields: dict[str, str] = dict(_FIELD.findall(body))
        name = fields.get("name", name).strip()
        version = next((fields[key] for key in _VERSION_FIELDS if key in fields), "")
        devices.append(Listed(uri, name, _chip(uri.partition(":")[0], name, fields), version))
    return tuple(devices)


def driver_files(gpus: Sequence[Listed]) -> list[str]:
    """HIP reports only its library's path, which stays the same when the driver is upgraded."""
    found = []
    for path in sorted({gpu.driver_version for gpu in gpus if os.path.isfile(gpu.driver_version)}):
        stat = os.stat(path)
        found.append(f"{os.path.realpath(path)} of {stat.st_size} bytes at {stat.st_mtime_ns}")
    return found + [path.read_text().strip() for path in _KERNEL_DRIVERS if path.exists()]


def uuid_in(uri: str) -> str:
    """The same in every release's spelling."""
    return uri.partition("://")[2].lower().removeprefix("gpu-").replace("-", "")


def complaint_of(finished: process.Finished) -> str:
    if finished.timed_out or finished.crashed:
        return "it hangs" if finished.timed_out else "it crashes"
    status = _STATUS.search(finished.output)
    return status[1][:300] if status else finished.last_lines(1) or f"status {finished.status}"


def _chip(driver: str, name: str, fields: dict[str, str]) -> str:
    if driver == "hip":
        return fields.get("gpu-arch-name", "").partition(":")[0].strip()  # gfx942:sramecc+:xnack-
    if driver == "cuda":
        capability = fields.get("gpu-compute-capability", "").strip()
        return capability and f"sm_{capability.replace('.', '')}"
    return next((chip for chip, pattern in _VULKAN_CHIPS.items() if pattern.search(name)), "")
