"""Starting iree-run-module on the emulator, and reading what the emulator reports."""

from dataclasses import dataclass
from pathlib import Path

CHIPS = ("gfx940", "gfx942")
# The orders in which waves can run, the default first. native/scheduler.cpp describes them.
ORDERS: tuple[str, ...] = (
    "forward",
    "reverse",
    "lockstep",
    "drifting-1",
    "drifting-2",
    "drifting-3",
)


@dataclass(frozen=True)
class EmulatorReport:
    """At most one of the three texts is set, and the run then ended there."""

    instructions: int = 0
    """Wave instructions executed."""
    not_run: str = ""
    """Which limit of the emulator was met, or that the emulator itself died."""
    memory_error: str = ""
    """The kernel and the instruction, and how far outside which buffer it reads or writes."""
    trap: str = ""
    """Anything else that would stop the program on the hardware."""
    order_matters: bool = False
    """False if no other order of the waves can give other values."""


def environment(library: Path, chip: str, order: str, report: Path | None = None) -> dict[str, str]:
    """`report` names a file that is not there yet."""
    return {
        "IREE_HIP_DYLIB_PATH": f"file:{library}",
        "IREE_REGRESS_EMULATOR_CHIP": chip,
        "IREE_REGRESS_EMULATOR_ORDER": order,
    } | ({"IREE_REGRESS_EMULATOR_REPORT": str(report.absolute())} if report else {})


def runtime_flags(library: Path) -> list[str]:
    """The runtime splits its variable at semicolons, but takes its flag as it is."""
    return [f"--hip_dylib_path=file:{library}"] if ";" in str(library) else []


def read_report(report: Path) -> EmulatorReport:
    """A runtime that stops before it starts HIP leaves no file, and that is an empty report."""
    try:
        text = report.read_text(errors="replace")
    except FileNotFoundError:
        return EmulatorReport()
    if not text:
        return EmulatorReport(not_run="the emulator cannot write its report; is the disk full?")
    fields = {key: value for key, _, value in (line.partition(" ") for line in text.split("\n"))}
    return EmulatorReport(
        instructions=int(fields["instructions"]),
        not_run=fields.get("not_run", ""),
        memory_error=fields.get("memory_error", ""),
        trap=fields.get("trap", ""),
        order_matters=fields["order_matters"] == "1",
    )
