"""A second module that calls the program's entry and hands back its arguments too.

iree-run-module cannot show an argument after the call, and shows a value's type only when it does
not save it. So the driver returns each buffer twice: once to print, once to save. It is written in
the vm dialect, which every release compiles in a few hundredths of a second.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path

from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.module_interface import Function
from iree_regress.reference.values import Array
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of

LOAD_ONLY = "vm.module @iree_regress {\nvm.export @call\nvm.func @call() {\nvm.return\n}\n}\n"

_BUFFER = "!vm.ref<!hal.buffer_view>"
_FENCE = "!vm.ref<!hal.fence>"
_TYPES = {"r": _BUFFER, "i": "i32", "I": "i64", "f": "f32", "F": "f64"}


def driver_text(
    module: str, entry: Function, arguments: Sequence[Array], read_back: Sequence[int]
) -> str:
    """It returns each result and `read_back` argument, and then the buffers among them again."""
    callee = '@"{}"'.format("".join(f"\\{byte:02X}" for byte in f"{module}.{entry.name}".encode()))
    types = [_TYPES[kind] for kind in entry.arguments[: len(arguments)]]
    types += [_FENCE] * 2 * entry.takes_fences
    names = [f"%argument{position}" for position in range(len(types))]
    typed = [f"{name}: {type}" for name, type in zip(names, types, strict=True)]
    parameters = [text for text in typed if text.endswith(">")]
    body = [
        _constant(name, type, value)
        for name, type, value in zip(names, types, arguments, strict=False)
        if type != _BUFFER
    ]
    results = [(f"%result{n}", _TYPES[kind]) for n, kind in enumerate(entry.results)]
    result_types = ", ".join(type for _, type in results)
    assigned = f"{', '.join(name for name, _ in results)} = " if results else ""
    body.append(
        f"{assigned}vm.call {callee}({', '.join(names)}) : ({', '.join(types)}) -> ({result_types})"
    )
    returned = []
    for name, type in results:
        if type.startswith("f"):  # A float is printed rounded, but its bits are not.
            body.append(
                f"{name}_bits = vm.bitcast.{type}.i{type[1:]} {name} : {type} -> i{type[1:]}"
            )
            name, type = f"{name}_bits", f"i{type[1:]}"
        returned.append((name, type))
    returned += [(names[position], _BUFFER) for position in read_back]
    returned += [(name, type) for name, type in returned if type == _BUFFER]
    return_types = ", ".join(type for _, type in returned)
    values = f"{', '.join(name for name, _ in returned)} : {return_types}" if returned else ""
    model = 'attributes {iree.reflection = {iree.abi.model = "coarse-fences"}} '
    return "\n".join(
        [
            "vm.module @iree_regress {",
            f"vm.import private {callee}({', '.join(typed)}) -> ({result_types})",
            "vm.export @call",
            f"vm.func @call({', '.join(parameters)}) -> ({return_types}) "
            f"{model * entry.takes_fences}{{",
            *body,
            f"vm.return {values}",
            "}\n}\n",
        ]
    )


def compile_driver(work: Workspace, text: str) -> Path:
    """Once a run for each toolchain and signature."""

    def build() -> Path:
        source = work.session.scratch / f"{digest_of(work.toolchain.spec, text)}.mlir"
        source.write_text(text)
        built = source.with_suffix(".vmfb")
        finished = work.run(
            [work.programs.compiler, "--compile-mode=vm", source, "-o", built], timeout=60
        )
        if not finished.ok:
            raise Fault(
                f"IREE {work.toolchain.version} cannot compile the module that calls "
                f"{work.repro.path}:\n{finished.last_lines()}"
            )
        return built

    built = work.session.once(("driver", work.toolchain, text), build)
    return Path(shutil.copyfile(built, work.folder / "driver.vmfb"))


def _constant(name: str, type: str, value: Array) -> str:
    if type.startswith("i"):
        return f"{name} = vm.const.{type} {int(value.item())}"
    bits, size = f"i{type[1:]}", int(type[1:]) // 8
    pattern = _constant(f"{name}_bits", bits, value.astype(f"f{size}").view(f"i{size}"))
    return f"{pattern}\n{name} = vm.bitcast.{bits}.{type} {name}_bits : {bits} -> {type}"
