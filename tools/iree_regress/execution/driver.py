"""A second module that calls the program's entry and hands back its arguments too.

iree-run-module cannot show an argument after the call, and shows a value's type only when it does
not save it. So the driver returns each buffer twice: once to print, once to save. It is written in
the vm dialect, which every release compiles in a few hundredths of a second.

Between calls it copies buffers and waits for fences. The runtime's interface for that changes
with every few releases, so those steps are in a third module, which the compiler lowers.
"""

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from iree_regress.execution.entry_points import EntryPoint
from iree_regress.execution.workdir import Workdir
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of
from iree_regress.toolchain.targets import Target

LOAD_ONLY = "vm.module @iree_regress {\nvm.export @call\nvm.func @call() {\nvm.return\n}\n}\n"

_BUFFER = "!vm.ref<!hal.buffer_view>"
_FENCE = "!vm.ref<!hal.fence>"
_TYPES = {"r": _BUFFER, "i": "i32", "I": "i64", "f": "f32", "F": "f64"}
_Typed = tuple[str, str]
"""A value's name and type."""

_HELPERS = "iree_regress_helpers"
# The copy is longer than the buffer, so that the compiler cannot return the buffer in its place.
_BYTES_HELPER = """\
func.func @bytes(%view: !hal.buffer_view) -> tensor<?xi8> {
  %buffer = hal.buffer_view.buffer<%view : !hal.buffer_view> : !hal.buffer
  %length = hal.buffer.length<%buffer : !hal.buffer> : index
  %bytes = hal.tensor.import %buffer : !hal.buffer -> tensor<?xi8>{%length}
  %start = arith.constant 0 : index
  %more = arith.constant 4 : index
  %longer = arith.addi %length, %more : index
  %empty = flow.tensor.empty : tensor<?xi8>{%longer}
  %copy = flow.tensor.update %bytes, %empty[%start]
      : tensor<?xi8>{%length} -> %empty as tensor<?xi8>{%longer}
  return %copy : tensor<?xi8>
}
"""
_FENCE_HELPERS = """\
func.func @fence() -> !hal.fence {{
  %first = arith.constant 0 : index
  %device = {} : !hal.device
  %fence = hal.fence.create device(%device : !hal.device) flags("None") : !hal.fence
  return %fence : !hal.fence
}}
func.func @wait(%fence: !hal.fence) {{
  %forever = arith.constant -1 : i32
  %status = hal.fence.await until([%fence]) timeout_millis(%forever) {} : i32
  util.status.check_ok %status, "the call failed"
  return
}}
"""
_FENCE_SPELLINGS = (
    ("hal.devices.get %first", 'flags("None")'),
    ("hal.devices.get %first", ""),  # Before 3.4.0.
    ("hal.ex.shared_device", ""),  # Before 20231218.742.
)


@dataclass(frozen=True)
class DriverCall:
    entry: EntryPoint
    buffers: tuple[int, ...]
    """For each argument, which buffer it is. A scalar's number is not used."""
    scalars: Mapping[int, int]
    """The bits of the arguments that are no buffers, by position."""
    read_back: tuple[int, ...]


def driver_text(
    calls: Sequence[DriverCall],
    *,
    module: str = "iree_regress",
    twice: bool = True,
    retains: bool = False,
) -> str:
    """It takes the buffers in the order of their numbers. It returns each call's results and
    `read_back` arguments, and then the buffers among them again.

    Those of any call but the last come back as copies of their bytes, made right after the call.
    Without `twice` it returns only those of the last call, once.
    `retains` is for a runtime in which a callee takes over a reference that its caller still uses.
    """
    imports: dict[str, str] = {}
    body: list[str] = []

    def invoke(symbol: str, arguments: Sequence[_Typed], results: Sequence[_Typed]) -> None:
        callee = '@"{}"'.format(
            re.sub(rb"[^\w.$]", lambda m: b"\\%02X" % m[0][0], symbol.encode()).decode()
        )
        ports = _parameters([(f"%port{n}", type) for n, (_, type) in enumerate(arguments)])
        imports[symbol] = f"vm.import private {callee}({ports}) -> ({_types(results)})"
        if retains:
            references = [each for each in arguments if each[1].startswith("!")]
            body.extend(_retained_for_good(f"%kept{len(body)}", references))
        assigned = f"{_names(results)} = " if results else ""
        signature = f"({_types(arguments)}) -> ({_types(results)})"
        body.append(f"{assigned}vm.call {callee}({_names(arguments)}) : {signature}")

    # For one call, iree-run-module makes the fences and waits.
    lent = (
        [("%wait", _FENCE), ("%signal", _FENCE)] * (len(calls) == 1) * calls[0].entry.takes_fences
    )
    buffers: set[int] = set()
    shown: list[_Typed] = []
    saved: list[_Typed] = []
    for number, call in enumerate(calls):
        stem, arguments = f"%call{number}_", []
        for n, port in enumerate(call.entry.arguments):
            name = f"%buffer{call.buffers[n]}" if port.is_buffer else f"{stem}scalar{n}"
            arguments.append((name, _TYPES[port.kind]))
            if port.is_buffer:
                buffers.add(call.buffers[n])
            else:
                body.append(_constant(*arguments[n], call.scalars[n]))
        results = [(f"{stem}result{n}", _TYPES[p.kind]) for n, p in enumerate(call.entry.results)]
        symbol = f"{call.entry.module}.{call.entry.name}"
        if call.entry.takes_fences and not lent:
            fences = [(f"{stem}wait", _FENCE), (f"{stem}signal", _FENCE)]
            body.append(f"{stem}wait = vm.const.ref.zero : {_FENCE}")
            invoke(f"{_HELPERS}.fence", [], fences[1:])
            invoke(symbol, [*arguments, *fences], results)
            invoke(f"{_HELPERS}.wait", fences[1:], [])
        else:
            invoke(symbol, [*arguments, *lent], results)
        if not twice and call is not calls[-1]:
            continue
        for n, (name, type) in enumerate([*results, *(arguments[n] for n in call.read_back)]):
            if type.startswith("f"):  # A float is printed rounded, but its bits are not.
                bits = f"i{type[1:]}"
                body.append(f"{name}_bits = vm.bitcast.{type}.{bits} {name} : {type} -> {bits}")
                name, type = f"{name}_bits", bits
            shown.append((name, type))
            if type == _BUFFER and twice:
                saved.append((name if call is calls[-1] else f"{stem}copy{n}", type))
                if call is not calls[-1]:
                    invoke(f"{_HELPERS}.bytes", shown[-1:], saved[-1:])
    parameters = [*((f"%buffer{n}", _BUFFER) for n in sorted(buffers)), *lent]
    returned = [*shown, *saved]
    model = 'attributes {iree.reflection = {iree.abi.model = "coarse-fences"}} ' * bool(lent)
    body.append(f"vm.return {_names(returned)} : {_types(returned)}" if returned else "vm.return")
    return "\n".join(
        [
            f"vm.module @{module} {{",
            *(f"  {line}" for line in imports.values()),
            "  vm.export @call",
            f"  vm.func @call({_parameters(parameters)}) -> ({_types(returned)}) {model}{{",
            *(f"    {line}" for text in body for line in text.splitlines()),
            "  }\n}\n",
        ]
    )


def helper_texts(calls: Sequence[DriverCall]) -> list[str]:
    """The module that the driver of several calls imports, in each spelling that it has had."""
    fences = [_FENCE_HELPERS.format(*each) for each in _FENCE_SPELLINGS]
    return [
        f"module @{_HELPERS} {{\n{_BYTES_HELPER}{more}}}\n"
        for more in (fences if any(call.entry.takes_fences for call in calls) else [""])
    ]


def compile_driver(work: Workdir, text: str, name: str = "driver") -> Path:
    return _compile(work, name, (text,), ("--compile-mode=vm",))


def compile_helpers(work: Workdir, texts: Sequence[str], target: Target) -> Path:
    flags = target.compile_flags(work.programs, 1, ())
    return _compile(work, "helpers", tuple(texts), tuple(flags))


def _compile(work: Workdir, name: str, texts: tuple[str, ...], flags: tuple[str, ...]) -> Path:
    """The first of the texts that the toolchain takes, once a run. Its source goes beside it."""

    def build() -> Path:
        source = work.session.scratch / f"{digest_of(work.toolchain.spec, texts, flags)}.mlir"
        for text in texts:
            source.write_text(text)
            built = source.with_suffix(".vmfb")
            finished = work.run([work.programs.compiler, *flags, source, "-o", built], timeout=60)
            if finished.ok:
                return built
        raise Fault(
            f"IREE {work.toolchain.version} cannot compile the module that calls "
            f"a program's entry:\n{finished.last_lines()}"
        )

    built = work.session.once((name, work.toolchain, texts, flags), build)
    shutil.copyfile(built.with_suffix(".mlir"), work.folder / f"{name}.mlir")
    return Path(shutil.copyfile(built, work.folder / f"{name}.vmfb"))


def _retained_for_good(name: str, references: Sequence[_Typed]) -> list[str]:
    """A list that holds itself is never freed."""
    kind = "!vm.list<?>"
    lines = [
        f"{name}_size = vm.const.i32 {len(references) + 1}",
        f"{name} = vm.list.alloc {name}_size : (i32) -> {kind}",
        f"vm.list.resize {name}, {name}_size : ({kind}, i32)",
    ]
    for n, (value, type) in enumerate([(name, kind), *references]):
        lines.append(f"{name}_{n} = vm.const.i32 {n}")
        lines.append(f"vm.list.set.ref {name}, {name}_{n}, {value} : ({kind}, i32, {type})")
    return lines


def _names(values: Sequence[_Typed]) -> str:
    return ", ".join(name for name, _ in values)


def _types(values: Sequence[_Typed]) -> str:
    return ", ".join(type for _, type in values)


def _parameters(values: Sequence[_Typed]) -> str:
    return ", ".join(f"{name}: {type}" for name, type in values)


def _constant(name: str, type: str, bits: int) -> str:
    if type.startswith("i"):
        return f"{name} = vm.const.{type} {bits}"
    integer = f"i{type[1:]}"
    pattern = _constant(f"{name}_bits", integer, bits)
    return f"{pattern}\n{name} = vm.bitcast.{integer}.{type} {name}_bits : {integer} -> {type}"
