"""The reference of an exported model says what its program was exported from."""

import ast
from contextlib import suppress
from pathlib import Path
from typing import Any

from iree_regress.reference.settings import syntax_of
from iree_regress.repro.digests import essence
from iree_regress.repro.directives import comma_list
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.system.suggestions import command_line

# How the references of the first release start. They hold no digests.
_FIRST_DOCSTRING = "Calls the model with its parameters and buffers as the first arguments."


def model_digest(path: Path) -> str:
    return essence(path)[:16]


def export_settings(reference: Path) -> dict[str, Any]:
    """Its SOURCE, EXPORTED_FROM and EXPORTED_WITH. Empty for any other reference."""
    settings: dict[str, Any] = {}
    tree = syntax_of(reference)
    for node in tree.body if tree else ():
        match node:
            case ast.Assign([ast.Name("SOURCE")], ast.Call(args=[ast.Constant(source)])):
                if tree and ast.get_docstring(tree) == _FIRST_DOCSTRING:
                    return {"SOURCE": source, "EXPORTED_FROM": {}, "EXPORTED_WITH": []}
            case ast.Assign(
                [ast.Name("SOURCE" | "EXPORTED_FROM" | "EXPORTED_WITH" as name)], value
            ):
                with suppress(ValueError):
                    settings[name] = ast.literal_eval(value)
    return settings if len(settings) == 3 else {}


def pins_of(repro: Repro) -> list[str]:
    return [pin for line in repro.named("PACKAGES") for pin in comma_list(line.value)]


def check_export_is_current(repro: Repro, reference: Path) -> None:
    """Else the old program would be compared with the new model, and IREE blamed."""
    settings = export_settings(reference)
    for name, digest in settings.get("EXPORTED_FROM", {}).items():
        path = reference.parent / name
        if not path.is_file() or model_digest(path) != digest:
            raise model_changed(reference, f"the model changed: {name} is not as it was")
    is_own = settings.get("EXPORTED_FROM") and reference == repro.own_reference
    if is_own and sorted(pins_of(repro)) != sorted(settings["EXPORTED_WITH"]):
        raise model_changed(reference, "the frontend changed: PACKAGES is not as it was")


def model_changed(reference: Path, what: str) -> Fault:
    program = reference.with_suffix(".mlir")
    return Fault(
        f"{program}: {what} when the program was exported. This says nothing of IREE. "
        f"Export it again: {command_line('add', program, options=['--reexport'])}"
    )
