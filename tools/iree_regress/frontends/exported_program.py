"""From what a frontend prints for each entry of a model to one program."""

import re
import shutil
from pathlib import Path
from typing import Any

import msgspec

from iree_regress.frontends.model_reference import PARAMETER_SCOPE
from iree_regress.reference.torch_child import output_of_wrapper
from iree_regress.system.faults import Fault


class ExportedEntry(msgspec.Struct):
    name: str
    text: str
    arguments: list[str]
    """The qualified name of each."""
    takes_size_one: bool
    """A call has a size of 1."""


class ExportedModel(msgspec.Struct):
    entries: list[ExportedEntry]
    placement: dict[str, int]
    """The device of each argument that the model places."""
    in_file: list[str]
    """The first arguments of each entry, which are to come from the parameter file."""


class ProgramNeeds(msgspec.Struct):
    devices: int
    has_parameter_file: bool


def export(
    reference: Path, program: Path, parameters: Path | None = None, devices: int | None = None
) -> ProgramNeeds:
    """Writes the torch-dialect program of a `model_reference`, and any weights for a file."""
    with output_of_wrapper("iree_regress.frontends.exporting:export", reference) as output:
        model = msgspec.json.decode(output.read_bytes(), type=ExportedModel)
        if not parameters:
            model.in_file = []
        elif model.in_file:
            shutil.move(output.with_suffix(".safetensors"), parameters)
    return write_program(model, program, devices)


def write_program(model: ExportedModel, program: Path, devices: int | None) -> ProgramNeeds:
    from iree.compiler import ir

    from iree_regress.frontends.placement import DevicePlacer

    with ir.Context(), ir.Location.unknown():
        try:
            module = _merged(model)
            functions = {op.sym_name.value: op for op in module.body.operations if op.regions}
            placer = DevicePlacer(model.placement)
            for entry in model.entries:
                placer.assign(functions[entry.name], entry.arguments)
            count = placer.check_each_has_work(devices)
            for entry in model.entries:
                function = functions[entry.name]
                _name_arguments(function, entry)
                if count > 1:
                    placer.apply(function)
                _load_from_file(function, model)
            module.operation.verify()
        except ir.MLIRError as error:
            raise Fault(f"the installed IREE does not accept the export: {error}") from None
        program.write_text(with_known_locations(module), "utf-8")
    return ProgramNeeds(count, bool(model.in_file))


def with_known_locations(module: Any) -> str:
    text: str = module.operation.get_asm(enable_debug_info=True)
    if unknown := re.search(r"^(#loc\d*) = loc\(unknown\)\n", text, re.MULTILINE):
        text = re.sub(rf"(?<!=) loc\(({unknown[1]}|unknown)\)", "", text)
        if len(re.findall(rf"{unknown[1]}\b", text)) == 1:
            text = text.replace(unknown[0], "")
    return text


def _merged(model: ExportedModel) -> Any:
    from iree.compiler import ir

    module, *others = (ir.Module.parse(entry.text) for entry in model.entries)
    for other in others:
        for op in list(other.body.operations):
            module.body.append(op)
    return module


def _name_arguments(function: Any, entry: ExportedEntry) -> None:
    from iree.compiler import ir

    names = [ir.DictAttr.get({"iree.abi.name": ir.StringAttr.get(n)}) for n in entry.arguments]
    function.attributes["arg_attrs"] = ir.ArrayAttr.get(names)
    # torch.export traces as if no size were under 2, and IREE would take that for a promise.
    for op in function.regions[0].blocks[0].operations if entry.takes_size_one else ():
        if op.operation.name == "torch.symbolic_int" and op.attributes["min_val"].value == 2:
            op.attributes["min_val"] = ir.Attribute.parse("1")


def _load_from_file(function: Any, model: ExportedModel) -> None:
    """A global stands in for each of those arguments."""
    from iree.compiler import ir

    from iree_regress.frontends.placement import builtin_type, device_attribute, from_builtin

    module, block = function.operation.parent, function.regions[0].blocks[0]
    first = block.operations[0]
    for name in model.in_file:
        argument, symbol = block.arguments[0], f"weights.{name}"
        if not str(argument.type).startswith("!torch.vtensor"):
            raise Fault(f"it updates the parameter {name}, which a parameter file cannot hold")
        kind = builtin_type(argument.type)
        if symbol not in ir.SymbolTable(module):
            place = f'#stream.parameter.named<"{PARAMETER_SCOPE}"::{ir.StringAttr.get(name)}>'
            attributes = {
                "sym_name": ir.StringAttr.get(symbol),
                "sym_visibility": ir.StringAttr.get("private"),
                "type": ir.TypeAttr.get(kind),
                "initial_value": ir.Attribute.parse(f"{place} : {kind}"),
            }
            if name in model.placement:
                attributes["stream.affinity"] = device_attribute(model.placement[name])
            ir.Operation.create(
                "util.global", attributes=attributes, ip=ir.InsertionPoint(function)
            )
        with ir.InsertionPoint(first):
            named = {"global": ir.FlatSymbolRefAttr.get(symbol)}
            loaded = ir.Operation.create("util.global.load", [kind], attributes=named).result
            argument.replace_all_uses_with(from_builtin(loaded, argument.type))
        block.erase_argument(0)
    old, count = ir.TypeAttr(function.attributes["function_type"]).value, len(model.in_file)
    new = ir.FunctionType.get(old.inputs[count:], old.results)
    function.attributes["function_type"] = ir.TypeAttr.get(new)
    function.attributes["arg_attrs"] = ir.ArrayAttr.get([*function.attributes["arg_attrs"]][count:])
