"""The functions of a compiled module, with the types that their program declares."""

import re
from dataclasses import dataclass
from pathlib import Path

from iree_regress.execution.module_interface import Export, read_interface
from iree_regress.mlir import syntax
from iree_regress.mlir.scanner import Scanner, split


@dataclass(frozen=True)
class Port:
    """An argument or a result."""

    kind: str
    """As the VM passes it: r for a buffer; i, I, f, F for i32, i64, f32, f64."""
    type: str = ""
    """As the program declares it; empty where that is not known. The VM has no signs and no
    narrow scalars, so only this tells what the bits mean."""
    name: str = ""
    """Its iree.abi.name."""

    @property
    def is_buffer(self) -> bool:
        return self.kind == "r"


@dataclass(frozen=True)
class EntryPoint:
    module: str
    name: str
    arguments: tuple[Port, ...]
    results: tuple[Port, ...]
    takes_fences: bool


def entry_points(module: Path, program: Path) -> dict[str, EntryPoint]:
    """Raises ValueError for a file that is not a bytecode module."""
    interface = read_interface(module)
    written = {f.name: f for f in syntax.functions(syntax.without_data(program))}
    return {
        name: _entry_point(interface.name, export, written.get(name))
        for name, export in interface.exports.items()
    }


def _entry_point(module: str, export: Export, written: syntax.Function | None) -> EntryPoint:
    """The torch dialect's signs and names reach no module, so the text comes first."""
    kinds = export.arguments[: len(export.arguments) - 2 * export.takes_fences]
    arguments, results = _reflected(export)
    if written:
        types = enumerate(written.arguments.values())
        named = [(type, written.given_names.get(position, "")) for position, type in types]
        arguments = _merged(named, arguments, len(kinds))
        results = _merged([(type, "") for type in written.results], results, len(export.results))
    return EntryPoint(
        module,
        export.name,
        _ports(kinds, arguments),
        _ports(export.results, results),
        export.takes_fences,
    )


_Declared = list[tuple[str, str]]
"""The type and the name of each."""


def _reflected(export: Export) -> tuple[_Declared, _Declared]:
    declaration = export.reflection.get("iree.abi.declaration", "")
    arguments, _, results = declaration.partition("(")[2].removesuffix(")").partition(") -> (")

    def declared(text: str) -> _Declared:
        pairs = (part.partition(":")[::2] for part in split(text, ","))
        return [
            (Scanner(type).type(), re.sub(r"^%((input|output)\d+$)?", "", name))
            for name, type in pairs
        ]

    return declared(arguments), declared(results)


def _merged(written: _Declared, reflected: _Declared, count: int) -> _Declared:
    """A frontend may flatten tuples, and then the text is of no use."""
    if len(written) != count or len(reflected) != count:
        return written if len(written) == count else reflected
    pairs = zip(written, reflected, strict=True)
    return [(type, reflected_name or name) for (type, name), (_, reflected_name) in pairs]


def _ports(kinds: str, declared: _Declared) -> tuple[Port, ...]:
    if len(declared) != len(kinds):
        return tuple(map(Port, kinds))
    return tuple(Port(kind, *each) for kind, each in zip(kinds, declared, strict=True))
