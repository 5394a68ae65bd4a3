"""A second module that calls the program's entry and hands back its arguments too.

iree-run-module cannot show an argument after the call, and shows a value's type only when it does
not save it. So the driver returns each buffer twice: once to print, once to save. It is written in
the vm dialect, which every release compiles in a few hundredths of a second.
"""

import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from iree_regress.execution.entry_points import EntryPoint
from iree_regress.execution.workdir import Workdir
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of

LOAD_ONLY = "vm.module @iree_regress {\nvm.export @call\nvm.func @call() {\nvm.return\n}\n}\n"

_BUFFER = "!vm.ref<!hal.buffer_view>"
_FENCE = "!vm.ref<!hal.fence>"
_TYPES = {"r": _BUFFER, "i": "i32", "I": "i64", "f": "f32", "F": "f64"}


def driver_text(
    entry: EntryPoint,
    scalars: Mapping[int, int],
    read_back: Sequence[int],
    *,
    module: str = "iree_regress",
    twice: bool = True,
) -> str:
    """It returns each result and `read_back` argument, and if `twice` the buffers again.

    `scalars` are the bits of the arguments that are no buffers, by position.
    """
    symbol = f"{entry.module}.{entry.name}".encode()
    callee = '@"{}"'.format(re.sub(rb"[^\w.$]", lambda m: b"\\%02X" % m[0][0], symbol).decode())
    types = [_TYPES[port.kind] for port in entry.arguments]
    types += [_FENCE] * 2 * entry.takes_fences
    names = [f"%argument{position}" for position in range(len(types))]
    typed = [f"{name}: {type}" for name, type in zip(names, types, strict=True)]
    parameters = [text for text in typed if text.endswith(">")]
    body = [_constant(names[position], types[position], bits) for position, bits in scalars.items()]
    results = [(f"%result{n}", _TYPES[port.kind]) for n, port in enumerate(entry.results)]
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
    returned += [(name, type) for name, type in returned if type == _BUFFER and twice]
    return_types = ", ".join(type for _, type in returned)
    values = f"{', '.join(name for name, _ in returned)} : {return_types}" if returned else ""
    model = 'attributes {iree.reflection = {iree.abi.model = "coarse-fences"}} '
    return "\n".join(
        [
            f"vm.module @{module} {{",
            f"  vm.import private {callee}({', '.join(typed)}) -> ({result_types})",
            "  vm.export @call",
            f"  vm.func @call({', '.join(parameters)}) -> ({return_types}) "
            f"{model * entry.takes_fences}{{",
            *(f"    {line}" for text in body for line in text.splitlines()),
            f"    vm.return {values}",
            "  }\n}\n",
        ]
    )


def compile_driver(work: Workdir, text: str) -> Path:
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
                f"a program's entry:\n{finished.last_lines()}"
            )
        return built

    built = work.session.once(("driver", work.toolchain, text), build)
    return Path(shutil.copyfile(built, work.folder / "driver.vmfb"))


def _constant(name: str, type: str, bits: int) -> str:
    if type.startswith("i"):
        return f"{name} = vm.const.{type} {bits}"
    integer = f"i{type[1:]}"
    pattern = _constant(f"{name}_bits", integer, bits)
    return f"{pattern}\n{name} = vm.bitcast.{integer}.{type} {name}_bits : {integer} -> {type}"
