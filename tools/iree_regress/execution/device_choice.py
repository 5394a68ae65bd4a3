"""What --device and --require-run ask for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from iree_regress.execution.executor import EMULATOR
from iree_regress.system.faults import Fault
from iree_regress.system.settings import setting
from iree_regress.toolchain.targets import FAMILIES, Target

NO_GPU = "none"

_FAMILY_OF_DRIVER = {driver: name for name, f in FAMILIES.items() for driver in f.drivers}


@dataclass(frozen=True)
class DeviceChoice:
    uris: tuple[str, ...] = ()
    """A family with none here takes every device of its chip."""
    required: tuple[Target, ...] = ()

    @classmethod
    def parse(
        cls,
        devices: Sequence[str] = (),
        required: Sequence[str] = (),
        among: Iterable[Target] | None = None,
    ) -> Self:
        """`among` are the run's targets: an option that concerns none of them is a mistake."""
        uris = tuple(dict.fromkeys(devices or setting("DEVICE").replace(",", " ").split()))
        option = "--device" if devices else "IREE_REGRESS_DEVICE:"
        for uri in uris:
            if uri != NO_GPU and not _family_of(uri):
                raise Fault(
                    f"{option} {uri}: expected {NO_GPU}, {EMULATOR}, DRIVER or DRIVER://ID, such "
                    f"as hip://0; the drivers are {', '.join(_FAMILY_OF_DRIVER)}"
                )
            if uri != NO_GPU and NO_GPU in uris and _family_of(uri) != "cpu":
                raise Fault(f"{option} {NO_GPU} and {uri} exclude each other")
            if uri != EMULATOR and EMULATOR in uris and _family_of(uri) == "rocm":
                raise Fault(f"{option} {EMULATOR} and {uri} exclude each other")
        choice = cls(uris).requiring(required)
        if among is not None:
            choice._check_concerns({*among}, devices)
        return choice

    def requiring(self, targets: Sequence[str]) -> Self:
        try:
            return replace(self, required=(*self.required, *map(Target.parse, targets)))
        except Fault as fault:
            raise Fault(f"--require-run: {fault}") from None

    @property
    def no_gpu(self) -> bool:
        return NO_GPU in self.uris

    def named_for(self, target: Target) -> list[str]:
        return [uri for uri in self.uris if _family_of(uri) == target.family]

    def requires(self, target: Target) -> bool:
        return any(r.family == target.family and r.chip in ("", target.chip) for r in self.required)

    def _check_concerns(self, targets: set[Target], devices: Sequence[str]) -> None:
        for uri in devices:
            if uri != NO_GPU and _family_of(uri) not in {target.family for target in targets}:
                raise Fault(f"--device {uri}: nothing in this run is for {_family_of(uri)}")
        for required in self.required:
            default = FAMILIES[required.family].default_chip
            chips = {t.chip or default for t in targets if t.family == required.family}
            if not (required.chip in chips if required.chip else chips):
                raise Fault(f"--require-run {required}: nothing in this run is for {required}")


def _family_of(uri: str) -> str:
    return "rocm" if uri == EMULATOR else _FAMILY_OF_DRIVER.get(uri.partition("://")[0], "")
